package dev.perigee.jmh;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Holds the directions in which modules and packages may depend on each other. */
class ArchitectureTest {
  private static final String GC = "dev.perigee.gc..";
  private static final String JIT = "dev.perigee.jit..";
  private static final String LUA = "dev.perigee.lua..";
  private static final String BOOT = "dev.perigee.lua.boot";
  private static final String BENCHMARKS = "dev.perigee.jmh..";

  private static final JavaClasses PERIGEE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.perigee");

  @Test
  void everyClassBelongsToAModule() {
    classes().should().resideInAnyPackage(GC, JIT, LUA, BENCHMARKS).check(PERIGEE);
  }

  @Test
  void collectorNeedsOnlyTheJdk() {
    needsOnlyTheJdk(GC);
  }

  @Test
  void bootNeedsOnlyTheJdk() {
    needsOnlyTheJdk(BOOT);
  }

  @Test
  void compilerKnowsNothingOfLua() {
    noClasses()
        .that()
        .resideInAPackage(JIT)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(LUA, BENCHMARKS)
        .check(PERIGEE);
  }

  @Test
  void onlyTheX86BackEndUsesTheAssembler() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.perigee.jit.x86..")
        .should()
        .dependOnClassesThat(resideInAPackage("com.github.icedland.."))
        .check(PERIGEE);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.perigee.(**)").should().beFreeOfCycles().check(PERIGEE);
  }

  private static void needsOnlyTheJdk(String packages) {
    classes()
        .that()
        .resideInAPackage(packages)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(packages, "java..", "sun.misc", "org.jspecify..")
        .check(PERIGEE);
  }
}
