#include "analysis/lib/base/printer.h"

#include <stdlib.h>

static void print_value(json_t *value, FILE *out)
{
    char *text = json_encode(value);
    fputs(text, out);
    free(text);
}

static void print_key(struct printer *printer, const char *key)
{
    fprintf(printer->out, "%s\n%*s", printer->object_is_empty ? "" : ",", printer->indent + 2, "");
    printer->object_is_empty = false;
    print_value(json_text(key), printer->out);
    fputs(": ", printer->out);
}

void printer_begin(struct printer *printer, FILE *out, const char *format, int version)
{
    *printer = (struct printer){.out = out};
    fputs("{\n  \"format\": ", out);
    print_value(json_text(format), out);
    printer_member(printer, "version", json_integer(version));
}

void printer_member(struct printer *printer, const char *key, json_t *value)
{
    if (!json_is_array(value)) {
        print_key(printer, key);
        print_value(value, printer->out);
        return;
    }
    printer_begin_array(printer, key);
    for (size_t i = 0; i < json_array_size(value); i++)
        printer_element(printer, json_incref(json_array_get(value, i)));
    printer_end_array(printer);
    json_decref(value);
}

void printer_begin_array(struct printer *printer, const char *key)
{
    print_key(printer, key);
    fputc('[', printer->out);
    printer->array_is_empty = true;
}

void printer_begin_element(struct printer *printer)
{
    fprintf(printer->out, "%s\n%*s", printer->array_is_empty ? "" : ",", printer->indent + 4, "");
    printer->array_is_empty = false;
}

void printer_element(struct printer *printer, json_t *value)
{
    printer_begin_element(printer);
    print_value(value, printer->out);
}

void printer_begin_object(struct printer *printer)
{
    printer_begin_element(printer);
    fputc('{', printer->out);
    printer->object_is_empty = true;
    printer->indent += 4;
}

void printer_end_object(struct printer *printer)
{
    fprintf(printer->out, "\n%*s}", printer->indent, "");
    printer->array_is_empty = printer->object_is_empty = false;
    printer->indent -= 4;
}

void printer_end_array(struct printer *printer)
{
    if (!printer->array_is_empty)
        fprintf(printer->out, "\n%*s", printer->indent + 2, "");
    fputc(']', printer->out);
}

void printer_end(struct printer *printer)
{
    fputs("\n}\n", printer->out);
}
