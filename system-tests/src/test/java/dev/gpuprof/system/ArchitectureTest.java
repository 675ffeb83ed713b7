package dev.gpuprof.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String[] API = {"dev.gpuprof", "dev.gpuprof.junit", "dev.gpuprof.assertj", "dev.gpuprof.jmh"};
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/shaded/"))
            .withImportOption(location ->
                    !location.contains("/dev/gpuprof/testkernels/") && !location.contains("/dev/gpuprof/contract/"))
            .importPackages("dev.gpuprof");

    private static String[] internal(String names) {
        return Arrays.stream(names.split(" "))
                .map(name -> "dev.gpuprof.internal." + name + "..")
                .toArray(String[]::new);
    }

    @Test
    void modulesDependOneWay() {
        Architectures.layeredArchitecture()
                .consideringOnlyDependenciesInAnyPackage("dev.gpuprof..")
                .layer("junit")
                .definedBy("dev.gpuprof.junit", "dev.gpuprof.internal.junit")
                .layer("life")
                .definedBy(internal("life"))
                .layer("assertj")
                .definedBy("dev.gpuprof.assertj", "dev.gpuprof.internal.assertions")
                .layer("baselines")
                .definedBy(internal("baseline"))
                .layer("jmh")
                .definedBy("dev.gpuprof.jmh", "dev.gpuprof.internal.duel")
                .layer("cli")
                .definedBy(internal("cli"))
                .whereLayer("junit")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("life")
                .mayOnlyBeAccessedByLayers("junit")
                .whereLayer("assertj")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("baselines")
                .mayOnlyBeAccessedByLayers("junit", "life", "assertj")
                .whereLayer("jmh")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .check(PRODUCT);
    }

    @Test
    void internalPackagesHaveNoCycles() {
        SlicesRuleDefinition.slices()
                .matching("dev.gpuprof.internal.(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void onlyTheAssertionsNeedAssertJ() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.gpuprof.assertj", "dev.gpuprof.internal.assertions")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.assertj..")
                .check(PRODUCT);
    }

    @Test
    void theApiShowsNoInternalType() {
        List<JavaClass> api = PRODUCT.stream()
                .filter(type -> List.of(API).contains(type.getPackageName())
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();

        assertThat(api).hasSizeGreaterThan(20).allSatisfy(type -> assertThat(type.getCodeUnits())
                .filteredOn(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(member -> List.copyOf(member.getAllInvolvedRawTypes()))
                .noneMatch(used -> used.toString().contains(".internal.")));
    }
}
