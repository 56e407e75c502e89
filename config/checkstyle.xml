<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!--
  What the formatter and javac's warnings leave unchecked. An exception is made in place, with
  its reason: @SuppressWarnings("checkstyle:RuleName").
-->
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <module name="SuppressWarningsFilter"/>

  <!-- Every package says what it holds, and is non-null by default. -->
  <module name="JavadocPackage"/>
  <module name="SuppressionSingleFilter">
    <property name="checks" value="JavadocPackage|MissingJavadocType"/>
    <property name="files" value="[\\/]src[\\/]test[\\/]java[\\/]"/>
  </module>

  <!-- The one class that touches raw memory; an annotation cannot reach an import. -->
  <module name="SuppressionSingleFilter">
    <property name="checks" value="IllegalImport"/>
    <property name="files" value="[\\/]gc[\\/]memory[\\/]Memory\.java$"/>
  </module>

  <!-- Aim under 400 lines; a file this long has more than one job. -->
  <module name="FileLength">
    <property name="max" value="700"/>
  </module>

  <module name="TreeWalker">
    <module name="SuppressWarningsHolder"/>

    <!-- Imports -->
    <module name="AvoidStarImport"/>
    <module name="RedundantImport"/>
    <module name="UnusedImports"/>
    <module name="IllegalImport">
      <property name="illegalPkgs" value="sun, jdk.internal, javax.annotation.meta"/>
      <property name="illegalClasses" value="javax.annotation.Nullable, java.util.Stack, java.util.Vector, java.util.Hashtable"/>
    </module>

    <!-- Names -->
    <module name="PackageName">
      <property name="format" value="^dev\.perigee(\.[a-z][a-z0-9]*)*$"/>
    </module>
    <module name="OuterTypeFilename"/>
    <module name="TypeName"/>
    <module name="ConstantName"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="ParameterName"/>
    <module name="RecordComponentName"/>
    <module name="LocalVariableName"/>

    <!-- Shape -->
    <module name="NeedBraces"/>
    <module name="OneTopLevelClass"/>
    <module name="MultipleVariableDeclarations"/>
    <module name="ModifierOrder"/>
    <module name="ArrayTypeStyle"/>
    <module name="UpperEll"/>
    <module name="FinalClass"/>
    <module name="EmptyStatement"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="UnusedLocalVariable"/>
    <module name="MethodLength">
      <property name="max" value="120"/>
      <property name="countEmpty" value="false"/>
    </module>
    <module name="NestedIfDepth">
      <property name="max" value="3"/>
    </module>

    <!-- Likely faults -->
    <module name="EqualsHashCode"/>
    <module name="CovariantEquals"/>
    <module name="StringLiteralEquality"/>
    <module name="DefaultComesLast"/>
    <module name="NoFinalizer"/>
    <module name="EmptyCatchBlock"/>

    <!-- Comments -->
    <module name="MissingJavadocType"/>
    <module name="InvalidJavadocPosition"/>
    <module name="TodoComment">
      <property name="format" value="\b(TODO|FIXME|XXX)\b"/>
    </module>

    <!-- Perigee's own rules -->
    <module name="MatchXpath">
      <property name="id" value="MutableStatic"/>
      <property name="query" value="//OBJBLOCK/VARIABLE_DEF[MODIFIERS/LITERAL_STATIC and not(MODIFIERS/FINAL)]"/>
      <message key="matchxpath.match" value="Contexts share a JVM: keep mutable state out of static fields."/>
    </module>
    <module name="MatchXpath">
      <property name="id" value="NullMarked"/>
      <property name="query" value="/COMPILATION_UNIT[not(CLASS_DEF | INTERFACE_DEF | ENUM_DEF | RECORD_DEF | ANNOTATION_DEF)]/PACKAGE_DEF[not(ANNOTATIONS//IDENT[@text='NullMarked'])]"/>
      <message key="matchxpath.match" value="Mark the package @NullMarked."/>
    </module>
    <module name="MatchXpath">
      <property name="id" value="StackTrace"/>
      <property name="query" value="//METHOD_CALL[DOT/IDENT[@text='printStackTrace'] and not(ELIST/*)]"/>
      <message key="matchxpath.match" value="Users never see a Java stack trace."/>
    </module>
  </module>
</module>
