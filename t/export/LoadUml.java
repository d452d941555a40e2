// java LoadUml.java FILE: loads XMI with Eclipse's EMF, and prints each stereotype's values.
//
// Debian has EMF but neither UML2 nor MARTE. So the few classes of theirs that an export uses are
// declared here, and links into their libraries are not followed. Our own profile is not declared:
// EMF must find its definition in the file.
import java.util.*;
import org.eclipse.emf.common.util.Diagnostic;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.*;
import org.eclipse.emf.ecore.resource.*;
import org.eclipse.emf.ecore.resource.impl.*;
import org.eclipse.emf.ecore.util.*;
import org.eclipse.emf.ecore.xmi.XMLResource;
import org.eclipse.emf.ecore.xmi.impl.XMIResourceFactoryImpl;

public class LoadUml {
    static final EcoreFactory MAKE = EcoreFactory.eINSTANCE;
    static final Map<String, EClassifier> TYPES = new HashMap<>();

    // CLASS SUPERCLASS FEATURE...; a feature is NAME:TYPE, with * for many and + for many it owns.
    static final String UML = """
        Element EObject eAnnotations:EAnnotation+
        NamedElement Element name:String
        Package NamedElement URI:String packagedElement:NamedElement+ elementImport:ElementImport+ \
        profileApplication:ProfileApplication+
        Model Package
        Profile Package metaclassReference:ElementImport*
        ElementImport Element importedElement:NamedElement
        ProfileApplication Element appliedProfile:Profile
        Type NamedElement
        PrimitiveType Type
        Class Type ownedAttribute:Property+ nestedClassifier:Type+
        Stereotype Class
        Realization NamedElement client:NamedElement* supplier:NamedElement*
        Extension Type memberEnd:Property* ownedEnd:ExtensionEnd+
        Property NamedElement type:Type association:Extension aggregation:String \
        lowerValue:LiteralInteger+ upperValue:LiteralUnlimitedNatural+
        ExtensionEnd Property
        LiteralInteger NamedElement value:String
        LiteralUnlimitedNatural NamedElement value:String""";
    static final String GRM = """
        ResourceUsage EObject base_NamedElement:NamedElement execTime:String* \
        allocatedMemory:String* usedMemory:String* msgSize:String*""";

    static EPackage register(String uri) {
        EPackage result = MAKE.createEPackage();
        result.setNsURI(uri);
        new ResourceImpl(URI.createURI(uri)).getContents().add(result);
        EPackage.Registry.INSTANCE.put(uri, result);
        return result;
    }

    static void add(EPackage owner, EClassifier type, String name) {
        type.setName(name);
        owner.getEClassifiers().add(type);
        TYPES.put(name, type);
    }

    static EStructuralFeature feature(String spec) {
        String[] parts = spec.split("[:*+]");
        EClassifier type = TYPES.get(parts[1]);
        EStructuralFeature result =
            type instanceof EClass ? MAKE.createEReference() : MAKE.createEAttribute();
        result.setName(parts[0]);
        result.setEType(type);
        result.setUpperBound(spec.endsWith(parts[1]) ? 1 : -1);
        if (result instanceof EReference reference)
            reference.setContainment(spec.endsWith("+"));
        return result;
    }

    static void declare(EPackage owner, String classes) {
        List<String[]> lines = classes.lines().map(line -> line.split(" ")).toList();
        for (String[] words : lines)
            add(owner, MAKE.createEClass(), words[0]);
        for (String[] words : lines) {
            EClass type = (EClass) TYPES.get(words[0]);
            type.getESuperTypes().add((EClass) TYPES.get(words[1]));
            for (int i = 2; i < words.length; i++)
                type.getEStructuralFeatures().add(feature(words[i]));
        }
    }

    static void declareAll() {
        EPackage types = register("http://www.eclipse.org/uml2/5.0.0/Types");
        Map.of("String", String.class, "Real", double.class, "Boolean", boolean.class)
            .forEach((name, instances) -> {
                add(types, MAKE.createEDataType(), name);
                TYPES.get(name).setInstanceClass(instances);
            });
        TYPES.put("EAnnotation", EcorePackage.Literals.EANNOTATION);
        TYPES.put("EObject", EcorePackage.Literals.EOBJECT);
        declare(register("http://www.eclipse.org/uml2/5.0.0/UML"), UML);
        declare(register("http://www.eclipse.org/papyrus/GRM/1"), GRM);
    }

    static void demand(boolean condition, Object fault) {
        if (!condition)
            throw new IllegalStateException(String.valueOf(fault));
    }

    static Object get(EObject object, String feature) {
        return object.eGet(object.eClass().getEStructuralFeature(feature));
    }

    static String show(Object value) {
        if (!(value instanceof EObject element))
            return String.valueOf(value);
        EObject owner = element.eContainer();
        return (owner.eContainer() == null ? "" : show(owner) + "::") + get(element, "name");
    }

    // As UML2 does, goes from an application's class to its stereotype, which must be like it.
    static void checkDefinition(EPackage definition) {
        Diagnostic verdict = Diagnostician.INSTANCE.validate(definition);
        demand(verdict.getSeverity() == Diagnostic.OK, verdict);
        for (EClassifier type : definition.getEClassifiers()) {
            EObject stereotype = type.getEAnnotation("http://www.eclipse.org/uml2/2.0.0/UML")
                                     .getReferences().get(0);
            List<?> properties = (List<?>) get(stereotype, "ownedAttribute");
            demand(get(stereotype, "name").equals(type.getName()), type);
            demand(properties.stream().map(one -> get((EObject) one, "name")).toList().equals(
                       ((EClass) type).getEStructuralFeatures().stream()
                           .map(ENamedElement::getName).toList()), type);
        }
    }

    static void print(EObject application) {
        for (EStructuralFeature feature : application.eClass().getEStructuralFeatures()) {
            demand(!feature.isRequired() || feature instanceof EAttribute ||
                   application.eIsSet(feature), feature);
            if (application.eIsSet(feature) && !feature.getName().startsWith("base_"))
                System.out.printf("%s %s.%s %s%n", show(get(application, "base_NamedElement")),
                                  application.eClass().getName(), feature.getName(),
                                  show(application.eGet(feature)));
        }
    }

    // UML2 resolves references last, and Papyrus also attaches the roots last.
    static Resource load(String path, boolean isDeferred) throws Exception {
        ResourceSet set = new ResourceSetImpl();
        set.getResourceFactoryRegistry().getExtensionToFactoryMap().put("*",
                                                                        new XMIResourceFactoryImpl());
        Resource resource =
            set.createResource(URI.createFileURI(new java.io.File(path).getAbsolutePath()));
        resource.load(Map.of(XMLResource.OPTION_DEFER_IDREF_RESOLUTION, isDeferred,
                             XMLResource.OPTION_DEFER_ATTACHMENT, isDeferred,
                             XMLResource.OPTION_EXTENDED_META_DATA, isDeferred));
        demand(resource.getWarnings().isEmpty(), resource.getWarnings());
        resource.getAllContents().forEachRemaining(object -> {
            if (object instanceof EPackage definition)
                checkDefinition(definition);
        });
        return resource;
    }

    public static void main(String[] paths) throws Exception {
        declareAll();
        for (String path : paths) {
            load(path, false);
            for (EObject root : load(path, true).getContents())
                if (root.eClass().getEStructuralFeature("base_NamedElement") != null)
                    print(root);
        }
    }
}
