#include "analysis/lib/export/marte-profile.h"

#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/export/export.h"
#include "analysis/lib/export/model.h"

#define METAMODEL "pathmap://UML_METAMODELS/UML.metamodel.uml#"
#define PRIMITIVES "pathmap://UML_LIBRARIES/UMLPrimitiveTypes.library.uml#"
#define UML_URI "http://www.eclipse.org/uml2/5.0.0/UML"
#define TYPES_URI "http://www.eclipse.org/uml2/5.0.0/Types"
#define BASE "base_NamedElement"

struct type {
    bool is_element;
    const char *in_uml;
    const char *in_ecore;
};

/* Counts are text, as MARTE's own values are: UML's Integer has 32 bits in Eclipse. */
static const struct type text = {false, PRIMITIVES "String", TYPES_URI "#//String"};
static const struct type real = {false, PRIMITIVES "Real", TYPES_URI "#//Real"};
static const struct type boolean = {false, PRIMITIVES "Boolean", TYPES_URI "#//Boolean"};
static const struct type element = {true, METAMODEL "NamedElement", UML_URI "#//NamedElement"};

enum multiplicity {
    OPTIONAL,
    ONE,
    MANY,
};

struct property {
    const char *name;
    const struct type *type;
    enum multiplicity multiplicity;
};

enum extras {
    NO_EXTRAS,
    PLATFORM_FIGURES,
    CALL_FIGURES,
};

static const struct stereotype {
    const char *name;
    struct property properties[5]; /* the last has no name */
    enum extras extras;
} stereotypes[] = {
    {"Origin", {{"source_name", &text, ONE}, {"source_file", &text, OPTIONAL}}, NO_EXTRAS},
    {"Platform", {{"cpu", &text, OPTIONAL}}, PLATFORM_FIGURES},
    {"Measurement",
     {{"platform", &element, ONE},
      {"rounds", &text, ONE},
      {"saturated", &boolean, ONE},
      {"growth", &text, MANY}},
     NO_EXTRAS},
    {"Condition",
     {{"parameter", &text, ONE}, {"intervalFrom", &real, ONE}, {"intervalUpto", &real, ONE}},
     NO_EXTRAS},
    {"CounterUsage",
     {{"calls", &text, ONE}, {"sources", &text, MANY}, {"reasons", &text, MANY}},
     CALL_FIGURES},
};

void xmi_open_document(struct xml_writer *xml)
{
    xml_open(xml, "xmi:XMI");
    xml_attribute(xml, "xmi:version", "20131001");
    xml_attribute(xml, "xmlns:xmi", "http://www.omg.org/spec/XMI/20131001");
    xml_attribute(xml, "xmlns:ecore", "http://www.eclipse.org/emf/2002/Ecore");
    xml_attribute(xml, "xmlns:uml", UML_URI);
}

void xmi_open(struct xml_writer *xml, const char *name, const char *type, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *id = xvformat(format, arguments);
    va_end(arguments);

    xml_open(xml, name);
    xml_attribute(xml, "xmi:type", type);
    xml_attribute(xml, "xmi:id", id);
    free(id);
}

void xmi_link(struct xml_writer *xml, const char *name, const char *type, const char *href)
{
    xml_open(xml, name);
    xml_attribute(xml, "xmi:type", type);
    xml_attribute(xml, "href", href);
    xml_close(xml);
}

typedef void property_writer(struct xml_writer *xml, const char *owner, struct property property);

static void write_properties(struct xml_writer *xml, const struct stereotype *stereotype,
                             property_writer *write)
{
    const char *owner = stereotype->name;

    for (const struct property *property = stereotype->properties; property->name; property++)
        write(xml, owner, *property);
    for (size_t i = 0; stereotype->extras == PLATFORM_FIGURES && i < PLATFORM_FIGURE_COUNT; i++)
        write(xml, owner, (struct property){platform_properties[i], &text, OPTIONAL});
    for (enum figure_id id = 0; stereotype->extras == CALL_FIGURES && id < FIGURE_COUNT; id++)
        write(xml, owner, (struct property){figure_property(id), &text, MANY});
}

static void write_feature(struct xml_writer *xml, const char *owner, struct property property)
{
    bool is_element = property.type->is_element;

    xmi_open(xml, "eStructuralFeatures", is_element ? "ecore:EReference" : "ecore:EAttribute",
             MARTE_DEFINITION_ID ".%s.%s", owner, property.name);
    xml_attribute(xml, "name", property.name);
    xml_attribute(xml, "ordered", "false");
    xml_attribute(xml, "lowerBound", property.multiplicity == ONE ? "1" : NULL);
    xml_attribute(xml, "upperBound", property.multiplicity == MANY ? "-1" : NULL);
    xmi_link(xml, "eType", is_element ? "ecore:EClass" : "ecore:EDataType",
             property.type->in_ecore);
    xml_close(xml);
}

static void write_definition(struct xml_writer *xml)
{
    xmi_open(xml, "eAnnotations", "ecore:EAnnotation", MARTE_DEFINITION_ID "-annotation");
    xml_attribute(xml, "source", UML_ANNOTATION);
    xmi_open(xml, "contents", "ecore:EPackage", MARTE_DEFINITION_ID);
    xml_attribute(xml, "name", MARTE_PROFILE_NAME);
    xml_attribute(xml, "nsURI", MARTE_PROFILE_URI);
    xml_attribute(xml, "nsPrefix", MARTE_PROFILE_NAME);
    for (size_t i = 0; i < COUNT_OF(stereotypes); i++) {
        const char *name = stereotypes[i].name;
        xmi_open(xml, "eClassifiers", "ecore:EClass", MARTE_DEFINITION_ID ".%s", name);
        xml_attribute(xml, "name", name);
        xmi_open(xml, "eAnnotations", "ecore:EAnnotation", MARTE_DEFINITION_ID ".%s-annotation",
                 name);
        xml_attribute(xml, "source", UML_ANNOTATION);
        xml_attribute_format(xml, "references", MARTE_PROFILE_ID ".%s", name);
        xml_close(xml);
        write_feature(xml, name, (struct property){BASE, &element, ONE});
        write_properties(xml, &stereotypes[i], write_feature);
        xml_close(xml);
    }
    xml_close(xml);
    xml_close(xml);
}

static void write_attribute(struct xml_writer *xml, const char *owner, struct property property)
{
    char *id = xformat(MARTE_PROFILE_ID ".%s.%s", owner, property.name);

    xmi_open(xml, "ownedAttribute", "uml:Property", "%s", id);
    xml_attribute(xml, "name", property.name);
    xmi_link(xml, "type", property.type->is_element ? "uml:Class" : "uml:PrimitiveType",
             property.type->in_uml);
    if (property.multiplicity != ONE) {
        xmi_open(xml, "lowerValue", "uml:LiteralInteger", "%s-lower", id);
        xml_close(xml);
    }
    if (property.multiplicity == MANY) {
        xmi_open(xml, "upperValue", "uml:LiteralUnlimitedNatural", "%s-upper", id);
        xml_attribute(xml, "value", "*");
        xml_close(xml);
    }
    xml_close(xml);
    free(id);
}

static void write_extension(struct xml_writer *xml, const char *name, const char *id)
{
    xmi_open(xml, "packagedElement", "uml:Extension", "%s-extension", id);
    xml_attribute_format(xml, "name", "NamedElement_%s", name);
    xml_attribute_format(xml, "memberEnd", "%s-end %s." BASE, id, id);
    xmi_open(xml, "ownedEnd", "uml:ExtensionEnd", "%s-end", id);
    xml_attribute_format(xml, "name", "extension_%s", name);
    xml_attribute(xml, "type", id);
    xml_attribute(xml, "aggregation", "composite");
    xml_attribute_format(xml, "association", "%s-extension", id);
    xml_close(xml);
    xml_close(xml);
}

static void write_stereotype(struct xml_writer *xml, const struct stereotype *stereotype)
{
    char *id = xformat(MARTE_PROFILE_ID ".%s", stereotype->name);

    xmi_open(xml, "packagedElement", "uml:Stereotype", "%s", id);
    xml_attribute(xml, "name", stereotype->name);
    xmi_open(xml, "ownedAttribute", "uml:Property", "%s." BASE, id);
    xml_attribute(xml, "name", BASE);
    xml_attribute_format(xml, "association", "%s-extension", id);
    xmi_link(xml, "type", "uml:Class", element.in_uml);
    xml_close(xml);
    write_properties(xml, stereotype, write_attribute);
    xml_close(xml);
    write_extension(xml, stereotype->name, id);
    free(id);
}

void marte_write_profile(struct xml_writer *xml)
{
    xmi_open(xml, "uml:Profile", NULL, MARTE_PROFILE_ID);
    xml_attribute(xml, "name", MARTE_PROFILE_NAME);
    xml_attribute(xml, "URI", MARTE_PROFILE_URI);
    xml_attribute(xml, "metaclassReference", MARTE_PROFILE_ID "-metaclass");
    write_definition(xml);
    xmi_open(xml, "elementImport", "uml:ElementImport", MARTE_PROFILE_ID "-metaclass");
    xmi_link(xml, "importedElement", "uml:Class", element.in_uml);
    xml_close(xml);
    for (size_t i = 0; i < COUNT_OF(stereotypes); i++)
        write_stereotype(xml, &stereotypes[i]);
    xml_close(xml);
}

static bool export_marte_profile(FILE *out, struct error *error)
{
    struct xml_writer *xml = xml_start(out, error);

    if (!xml)
        return false;
    xmi_open_document(xml);
    marte_write_profile(xml);
    xml_finish(xml);
    return true;
}

const struct exporter marte_profile_exporter = {
    .name = "marte-profile",
    .write_alone = export_marte_profile,
};
