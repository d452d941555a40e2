/* The UML profile for what MARTE's ResourceUsage lacks, and the XMI of Eclipse's UML2 5. */
#ifndef QOSPROF_EXPORT_MARTE_PROFILE_H
#define QOSPROF_EXPORT_MARTE_PROFILE_H

#include "analysis/lib/xml/writer.h"

#define MARTE_PROFILE_NAME "QoSProf"
#define MARTE_PROFILE_URI "urn:qosprof:uml-profile:1"
#define MARTE_PROFILE_ID "_profile"
#define MARTE_DEFINITION_ID "_ecore"

/* The source of the annotations that tie a profile to its definition in Ecore. */
#define UML_ANNOTATION "http://www.eclipse.org/uml2/2.0.0/UML"

/* Opens the root, and declares the prefixes xmi, ecore and uml. */
void xmi_open_document(struct xml_writer *xml);

/* Opens an element of this type, which may be NULL, and with the id that the format gives. */
void xmi_open(struct xml_writer *xml, const char *name, const char *type, const char *format, ...)
    PRINTF_LIKE(4);

/* A reference to another document. */
void xmi_link(struct xml_writer *xml, const char *name, const char *type, const char *href);

/* Writes the profile, with its definition. All its stereotypes extend NamedElement. */
void marte_write_profile(struct xml_writer *xml);

#endif
