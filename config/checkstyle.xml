<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules catch mistakes, and files that have outgrown one job. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="500"/>
  </module>
  <!-- Javadoc is required only where users read it: in the main source of the public packages. -->
  <module name="SuppressionSingleFilter">
    <property name="id" value="publicJavadoc"/>
    <property name="files" value="^(?!.*/(core|extension|jmh-profiler)/src/main/)|/java/dev/gpuprof/internal/"/>
  </module>
  <module name="TreeWalker">
    <module name="MissingJavadocPackage">
      <property name="id" value="publicJavadoc"/>
    </module>
    <module name="MissingJavadocType">
      <property name="id" value="publicJavadoc"/>
      <property name="scope" value="protected"/>
    </module>
    <module name="MissingJavadocMethod">
      <property name="id" value="publicJavadoc"/>
      <property name="scope" value="protected"/>
    </module>
    <module name="JavadocVariable">
      <property name="id" value="publicJavadoc"/>
      <property name="accessModifiers" value="public, protected"/>
    </module>
    <module name="JavadocStyle">
      <property name="id" value="publicJavadoc"/>
      <property name="scope" value="protected"/>
      <property name="checkEmptyJavadoc" value="true"/>
      <!-- The compiler checks the markup and the links; see the profile "typecheck". -->
      <property name="checkHtml" value="false"/>
    </module>
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="UnusedLocalVariable"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="ModifierOrder"/>
    <module name="NeedBraces"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="UpperEll"/>
    <module name="ConstantName"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="ParameterName"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="TodoComment">
      <property name="format" value="TODO|FIXME"/>
    </module>
  </module>
</module>
