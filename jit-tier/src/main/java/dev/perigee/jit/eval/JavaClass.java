package dev.perigee.jit.eval;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Annotation;
import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A loaded class and its class file. Annotations are read there: reflection's are slow to start.
 */
final class JavaClass {
  private static final ClassFile PARSER =
      ClassFile.of(
          ClassFile.DebugElementsOption.DROP_DEBUG, ClassFile.LineNumbersOption.DROP_LINE_NUMBERS);

  private static final ClassValue<JavaClass> ALL =
      new ClassValue<>() {
        @Override
        protected JavaClass computeValue(Class<?> type) {
          return new JavaClass(type);
        }
      };

  private final Class<?> type;
  private final ClassModel model;
  private final Map<String, JavaMethod> methods = new HashMap<>();

  private JavaClass(Class<?> type) {
    this.type = type;
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      if (in == null) {
        throw Bailout.fault("no bytecode for " + type.getName());
      }
      model = PARSER.parse(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JavaClass of(Class<?> type) {
    return ALL.get(type);
  }

  Class<?> type() {
    return type;
  }

  /** A class that this one names. */
  Class<?> resolve(String internalName) {
    try {
      return Class.forName(internalName.replace('/', '.'), false, type.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw Bailout.fault("no class " + internalName);
    }
  }

  /** The method that a call on this class reaches: its own, an inherited one or a default. */
  JavaMethod method(String name, String descriptor) {
    JavaMethod found = find(name, descriptor);
    if (found == null) {
      throw Bailout.fault("no code for " + type.getName() + "." + name);
    }
    return found;
  }

  /** The target of a call that names this class; {@code receiver} is null unless it is virtual. */
  JavaMethod resolveCall(JavaInstruction.Member member, @Nullable Class<?> receiver) {
    JavaMethod own = declared(member.name(), member.descriptor());
    if (own != null && (receiver == null || own.isPrivate)) {
      return own;
    }
    return (receiver == null ? this : of(receiver)).method(member.name(), member.descriptor());
  }

  private @Nullable JavaMethod find(String name, String descriptor) {
    JavaMethod found = declared(name, descriptor);
    if (found == null && type.getSuperclass() != null && type.getSuperclass() != Object.class) {
      found = of(type.getSuperclass()).find(name, descriptor);
    }
    Class<?>[] interfaces = type.getInterfaces();
    for (int i = 0; found == null && i < interfaces.length; i++) {
      found = of(interfaces[i]).find(name, descriptor);
    }
    return found;
  }

  private synchronized @Nullable JavaMethod declared(String name, String descriptor) {
    JavaMethod known = methods.get(name + descriptor);
    if (known != null) {
      return known;
    }
    for (MethodModel method : model.methods()) {
      if (method.methodName().equalsString(name)
          && method.methodType().equalsString(descriptor)
          && !Modifier.isAbstract(method.flags().flagsMask())) {
        known = new JavaMethod(this, method);
        methods.put(name + descriptor, known);
      }
    }
    return known;
  }

  /** A field whose value compiled code may take as a constant. */
  JavaField constantField(String name) {
    JavaField own = declaredConstant(name);
    if (own != null) {
      return own;
    } else if (type.getSuperclass() == null) {
      throw Bailout.fault("no field " + name);
    }
    return of(type.getSuperclass()).constantField(name);
  }

  private synchronized @Nullable JavaField declaredConstant(String name) {
    for (FieldModel field : model.fields()) {
      if (field.fieldName().equalsString(name)) {
        Set<String> marks = annotations(field);
        if (!Modifier.isFinal(field.flags().flagsMask())
            && !marks.contains("CompilationFinal")
            && !marks.contains("Child")
            && !marks.contains("Children")) {
          throw Bailout.fault(type.getSimpleName() + "." + name + " is not a constant");
        }
        return accessible(name);
      }
    }
    return null;
  }

  private JavaField accessible(String name) {
    try {
      return new JavaField(type.getDeclaredField(name));
    } catch (NoSuchFieldException | IllegalAccessException e) {
      throw Bailout.fault("cannot read " + name);
    }
  }

  /** Their simple names. */
  static Set<String> annotations(AttributedElement element) {
    Set<String> names = new HashSet<>();
    RuntimeVisibleAnnotationsAttribute attribute =
        element.findAttribute(Attributes.runtimeVisibleAnnotations()).orElse(null);
    for (Annotation mark : attribute == null ? List.<Annotation>of() : attribute.annotations()) {
      String name = mark.className().stringValue();
      int start = Math.max(name.lastIndexOf('/'), name.lastIndexOf('$')) + 1;
      names.add(name.substring(start, name.length() - 1));
    }
    return names;
  }
}
