#include "runtime/flow/quoting.h"

#include "runtime/common/text.h"

void put_quoted(FILE *out, const char *text)
{
    fputc('"', out);
    for (size_t length; *text; text += length ? length : 1) {
        uint32_t code;
        length = utf8_decode(text, &code);
        if (length == 0 || code < ' ')
            fprintf(out, "\\u%04x", length ? (unsigned)code : 0xfffd);
        else
            fprintf(out, "%s%.*s", code == '"' || code == '\\' ? "\\" : "", (int)length, text);
    }
    fputc('"', out);
}
