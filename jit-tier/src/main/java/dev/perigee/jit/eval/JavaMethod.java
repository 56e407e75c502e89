package dev.perigee.jit.eval;

import dev.perigee.jit.ir.Type;
import java.lang.classfile.MethodModel;
import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Modifier;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A method that the evaluator has met. One instance serves the process. */
final class JavaMethod {
  final JavaClass owner;
  final String name;
  final MethodTypeDesc type;
  final boolean isStatic;
  final boolean isPrivate;
  final TypeKind result;
  final boolean isBoundary;
  final boolean isHelper;
  final boolean isPure;
  final boolean returnsWord;
  final boolean explodesLoops;

  /** Its compiled forms: with every parameter passed, and with the first being the context. */
  final @Nullable HelperRoutine[] helpers = new HelperRoutine[2];

  /** How compiled code calls it as a boundary, if it takes only primitives. */
  volatile @Nullable JavaRoutine boundary;

  private final MethodModel model;
  private volatile @Nullable JavaCode code;

  JavaMethod(JavaClass owner, MethodModel model) {
    this.owner = owner;
    this.model = model;
    name = model.methodName().stringValue();
    type = model.methodTypeSymbol();
    isStatic = Modifier.isStatic(model.flags().flagsMask());
    isPrivate = Modifier.isPrivate(model.flags().flagsMask());
    result = TypeKind.from(type.returnType());
    Set<String> marks = JavaClass.annotations(model);
    isBoundary = marks.contains("TruffleBoundary");
    isHelper = marks.contains("Helper");
    isPure = marks.contains("Pure");
    returnsWord = marks.contains("ReturnsWord");
    explodesLoops = marks.contains("ExplodeLoop");
  }

  JavaCode code() {
    JavaCode known = code;
    if (known == null) {
      // A class model parses lazily, and is not made for sharing.
      synchronized (owner) {
        if (model.code().isEmpty()) {
          throw Bailout.fault(this + " is native");
        }
        known = new JavaCode(model.code().get());
      }
      code = known;
    }
    return known;
  }

  /** The IR type of its result, when it is called and not inlined. */
  Type resultType() {
    return switch (result) {
      case VOID -> Type.VOID;
      case DOUBLE -> Type.FLOAT;
      case FLOAT, REFERENCE -> throw Bailout.fault(this + " does not return a word");
      default -> returnsWord ? Type.VALUE : Type.INT;
    };
  }

  @Override
  public String toString() {
    String full = owner.type().getName();
    return full.substring(full.lastIndexOf('.') + 1) + "." + name;
  }
}
