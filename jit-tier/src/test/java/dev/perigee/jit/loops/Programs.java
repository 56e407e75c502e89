package dev.perigee.jit.loops;

/**
 * IR text for loops as the evaluator writes them. Tables a and b and integers n and m are given.
 */
final class Programs {
  static final String ENTRY =
      """
      entry:
        a = incoming #2
        b = incoming #3
        n = load[i64 input!] heap(64), 16
        m = load[i64 input!] heap(64), 24
        size = load[u32 length] a, 12
        before = state["before"] a, b
      """;

  private Programs() {}

  /** {@code for i = first, last}. The body sees i, sum and the state s, and defines total. */
  static String forLoop(String first, String last, String body) {
    return ENTRY
        + """
          empty = less $last, $first
          guard empty #0 @before
          checkpoint @before
          jump -> head
        head *10:
          i = phi $first, next
          sum = phi 0, total
          boxed = box_integer i
          s = state["loop"] a, b, boxed
          poll @s
          $body
          more = less i, $last
          branch more -> latch, done
        latch *10:
          next = add i, 1
          jump -> head
        done:
          return 1, total
        """
            .replace("$first", first)
            .replace("$last", last)
            .replace("$body", body);
  }

  /** {@code i = 1; while i <= n}, with a body as in {@link #forLoop}. */
  static String whileLoop(String body) {
    return ENTRY
        + """
          checkpoint @before
          jump -> head
        head *10:
          i = phi 1, next
          sum = phi 0, total
          boxed = box_integer i
          s = state["loop"] a, b, boxed
          poll @s
          over = less n, i
          branch over -> done, body
        body *10:
          $body
          next = add i, 1
          jump -> head
        done:
          return 2, sum, i
        """
            .replace("$body", body);
  }

  /** Checks an access, and defines NAME_elements and NAME_offset for it. */
  static String locate(String name, String table, String index) {
    return """
      $_reference = is_reference TABLE
      $_is_object = guard $_reference #1 @s
      $_kind = load[u8 flags] TABLE, 1
      $_typed = equal $_kind, 0
      $_is_typed = guard $_typed #1 @s
      $_length = load[u32 length] TABLE, 12
      $_zero_based = add INDEX, -1
      $_inside = below $_zero_based, $_length
      $_check = guard $_inside #1 @s
      $_elements = load[value storage] TABLE, 24
      $_scaled = shift_left INDEX, 3
      $_offset = add $_scaled, 16
    """
        .replace("$", name)
        .replace("TABLE", table)
        .replace("INDEX", index);
  }

  static String read(String name, String table, String index) {
    return locate(name, table, index)
        + "$ = load[i64 element] $_elements, $_offset\n".replace("$", name);
  }

  static String write(String name, String table, String index, String value) {
    return locate(name, table, index)
        + "store[i64 element] $_elements, $_offset, ".replace("$", name)
        + value
        + "\n";
  }

  /** {@code total = sum + a[index]}, where the element is x. */
  static String sumOf(String index) {
    return read("x", "a", index) + "total = add sum, x\n";
  }

  /** Runs the statements only when the sum is odd. */
  static String sometimes(String statements) {
    return "odd = and sum, 1\nbranch odd -> then, join\nthen *5:\n"
        + statements
        + "\njump -> join\njoin *10:\ntotal = add sum, 1\n";
  }
}
