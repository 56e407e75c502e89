package dev.perigee.jit.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFormTest {
  @Test
  void everythingRoundTrips() {
    String text =
        """
        function "sum:3"
        b0:
          v1 = incoming #2
          jump -> b4
        b4 <- b2, b0 *1.0E-4:
          v2:float = phi v12, -0.0
          v3 = load[u32 "array length":5/2] v1, 12
          v8 = below 0x7fffffffffffffff, v3
          v9 = state["outer \\"pc\\"; 1"] -4
          v6 = virtual_object[24 0:u8 8:value 16:value] 2, v6, heap(64, 2, 7)
          ~v4 = box_float v2
          v5 = state["pc 4"] v6, v4 @v9
          guard["too long" keep] v8 #1 @v5
          v10 = derive v1, 16 ^v1
          store[f64 frozen:9!] v10, 0, float(0x7ff8000000000001)
          v11:int = call_routine["hash" java 0x10] context, v1 @v5
          branch v8 -> b2, b3
        b2 <- b4 *10.0:
          v12 = load[f64 fixed] v10, 0
          jump -> b4
        b3 <- b4:
          return 1, v11
        """;
    Graph graph = IrParser.parse(text);
    Verifier.verify(graph);
    assertEquals(text, Printer.print(graph));
  }

  @Test
  void handWrittenTextMaySayLess() {
    Graph graph =
        IrParser.parse(
            """
            helper f
            entry: ; a comment
              p = parameter
              x = load[i64 cells] p, 8
              store[i64 other] p, 8, x
              jump -> done
            done:
              return x
            """);
    assertEquals(
        """
        helper f
        b1:
          v1 = parameter
          v2 = load[i64 cells:4] v1, 8
          store[i64 other:5] v1, 8, v2
          jump -> b2
        b2 <- b1:
          return v2
        """,
        Printer.print(graph));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a:/return x                   | line 2: x is not defined
          a:/leap                       | unknown Op
          a:/x = add 1, 2/x = add 1, 2  | defined twice
          a <- a:/return 0              | predecessors differ
          return 0                      | expected a block
          a:/s = state["open            | unfinished string
          """)
  void badTextIsReported(String lines, String complaint) {
    String message =
        assertThrows(IllegalArgumentException.class, () -> IrParser.parse(lines.replace('/', '\n')))
            .getMessage();
    assertTrue(message.contains(complaint), message);
  }
}
