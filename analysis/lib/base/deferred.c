#include "analysis/lib/base/deferred.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/base/json.h"

/* The member of a stand-in that holds the text. No parsed key is this, since it is not UTF-8. */
#define TEXT_KEY "\xff"

#define DECODING (JSON_DECODE_ANY | JSON_REJECT_DUPLICATES)

static const struct long_array {
    const char *key;
    enum deferral from;
    enum deferral within; /* its elements */
} long_arrays[] = {
    {"contexts", DEFER_CONTEXTS, DEFER_NOTHING},
    {"observations", DEFER_CONTEXTS, DEFER_NOTHING},
    {"by_thread", DEFER_THREADS, DEFER_CONTEXTS},
};

/* Part of a file. As in jansson, `column` is the number of characters before it on its line. */
struct piece {
    const char *next;
    const char *end;
    size_t line;
    size_t column;
};

/* The long arrays of an object, and the rest of its text with [] in their place. */
struct skeleton {
    struct text text;
    size_t count;
    struct gap {
        const struct long_array *array;
        struct piece piece;
    } gaps[COUNT_OF(long_arrays)];
};

static json_t *parse(struct piece piece, enum deferral deferral, struct syntax_fault *fault);

static size_t size_of(struct piece piece)
{
    return (size_t)(piece.end - piece.next);
}

static void advance(struct piece *piece, const char *to)
{
    for (const char *end; (end = memchr(piece->next, '\n', (size_t)(to - piece->next)));)
        *piece = (struct piece){end + 1, piece->end, piece->line + 1, 0};
    for (; piece->next < to; piece->next++)
        piece->column += (*piece->next & 0xc0) != 0x80;
}

/* ---- Finding where things end. This only guesses at text that is not JSON: jansson judges. ----
 */

static const char *skip_spaces(const char *next, const char *end)
{
    while (next < end && (*next == ' ' || *next == '\n' || *next == '\r' || *next == '\t'))
        next++;
    return next;
}

/* The opening quote is behind. */
static const char *skip_string(const char *next, const char *end)
{
    while (next < end) {
        char byte = *next++;
        if (byte == '"')
            break;
        next += byte == '\\' && next < end;
    }
    return next;
}

/* From an opening bracket to just past its partner, or to the end. */
static const char *skip_brackets(const char *next, const char *end)
{
    static const signed char nesting[256] = {['['] = 1, ['{'] = 1, [']'] = -1, ['}'] = -1};
    ptrdiff_t depth = 0;

    do {
        unsigned char byte = (unsigned char)*next++;
        depth += nesting[byte];
        if (byte == '"')
            next = skip_string(next, end);
    } while (depth > 0 && next < end);
    return next;
}

static const struct long_array *find_long_array(struct span key, enum deferral deferral)
{
    for (const struct long_array *array = long_arrays; array < long_arrays + COUNT_OF(long_arrays);
         array++)
        if (deferral >= array->from && key.length == strlen(array->key) &&
            memcmp(key.text, array->key, key.length) == 0)
            return array;
    return NULL;
}

static void find_gaps(struct piece rest, enum deferral deferral, struct skeleton *skeleton)
{
    const char *next = skip_spaces(rest.next, rest.end);
    struct span key = {"", 0};

    if (next == rest.end || *next++ != '{')
        return;
    while (next < rest.end && *next != '}' && skeleton->count < COUNT_OF(skeleton->gaps)) {
        const char *start = next++;
        if (*start == '"') {
            next = skip_string(next, rest.end);
            key = (struct span){start + 1, (size_t)(next - start) - 2};
        } else if (*start == '[' || *start == '{') {
            const struct long_array *array = *start == '[' ? find_long_array(key, deferral) : NULL;
            next = skip_brackets(start, rest.end);
            if (!array || next - start < 2)
                continue;
            advance(&rest, start);
            skeleton->gaps[skeleton->count++] =
                (struct gap){array, {start, next, rest.line, rest.column}};
        }
    }
}

/* ---- Decoding ---- */

static bool refuse(struct piece piece, const char *at, const char *found, const char *detail,
                   struct syntax_fault *fault)
{
    advance(&piece, at);
    *fault = (struct syntax_fault){.line = piece.line, .column = piece.column};
    snprintf(fault->found, sizeof fault->found, "%s (%s)", found, detail);
    return false;
}

/* jansson takes a word or a number that was cut, such as "nul" or "1.", for a mistake. */
static bool ends_within_token(struct piece piece, const char *at)
{
    const char *first = skip_spaces(piece.next, piece.end);
    return at == piece.end && first < at && strchr("{[", *first) && !strchr("}] \t\r\n", at[-1]);
}

static bool refuse_as_jansson(struct piece piece, const char *at, const json_error_t *error,
                              struct syntax_fault *fault)
{
    const char *found = "text that is not JSON";

    if (json_error_code(error) == json_error_out_of_memory)
        checked(NULL);
    if (json_error_code(error) == json_error_null_character)
        return refuse(piece, at, "a string with a NUL in it", "\\u0000", fault);
    if (json_error_code(error) == json_error_invalid_utf8)
        found = "text that is not UTF-8";
    else if (json_error_code(error) == json_error_premature_end_of_input ||
             ends_within_token(piece, at))
        found = "JSON that is cut short";
    return refuse(piece, at, found, error->text, fault);
}

static bool refuse_size(struct piece piece, const char *at, struct syntax_fault *fault)
{
    _Static_assert(DOCUMENT_LIMIT_BYTES == 512 << 20, "the message gives this number");
    return refuse(piece, at, "too much JSON", "the limit is 512 MiB, but for lists of contexts",
                  fault);
}

/* An element is dozens of small blocks that die together, and malloc would take a quarter of the
 * time. jansson gives its allocator no argument, so this says where they go. */
static struct arena *element_arena;

static void *allocate_for_element(size_t size)
{
    return checked(arena_allocate(element_arena, size, 1));
}

static void keep_for_element(void *block)
{
    (void)block;
}

/* The value must never lose its first reference: it goes with the arena. */
static json_t *decode_into(struct arena *arena, const char *text, size_t size, json_error_t *error)
{
    json_malloc_t usual_allocate;
    json_free_t usual_free;

    element_arena = arena;
    json_get_alloc_funcs(&usual_allocate, &usual_free);
    json_set_alloc_funcs(allocate_for_element, keep_for_element);
    json_t *value = json_loadb(text, size, DECODING | JSON_DISABLE_EOF_CHECK, error);
    json_set_alloc_funcs(usual_allocate, usual_free);
    element_arena = NULL;
    return value;
}

/* Both decode the element at `*next` and move past it. `rest` starts there or earlier. */

static json_t *take_nesting(struct piece *rest, const char **next, enum deferral deferral,
                            struct syntax_fault *fault)
{
    advance(rest, *next);
    *next = skip_brackets(*next, rest->end);
    return parse((struct piece){rest->next, *next, rest->line, rest->column}, deferral, fault);
}

static json_t *take_plain(const struct piece *rest, const char **next, struct arena *arena,
                          struct syntax_fault *fault)
{
    json_error_t error;
    size_t left = (size_t)(rest->end - *next);
    json_t *element = decode_into(
        arena, *next, left < DOCUMENT_LIMIT_BYTES ? left : DOCUMENT_LIMIT_BYTES, &error);
    if (!element && (size_t)error.position >= DOCUMENT_LIMIT_BYTES)
        refuse_size(*rest, *next, fault);
    else if (!element)
        refuse_as_jansson(*rest, *next + error.position, &error, fault);
    *next += error.position;
    return element;
}

/* With no `visit`, it checks their syntax, to any depth. */
static bool visit_elements(struct piece rest, enum deferral deferral, element_visitor *visit,
                           void *data, struct syntax_fault *fault)
{
    const char *next = skip_spaces(rest.next + 1, rest.end);
    if (next < rest.end && *next == ']')
        return true;

    for (;; next = skip_spaces(next + 1, rest.end)) {
        struct arena arena = heap_arena();
        bool nests = deferral != DEFER_NOTHING && next < rest.end && *next == '{';
        json_t *element = nests ? take_nesting(&rest, &next, deferral, fault)
                                : take_plain(&rest, &next, &arena, fault);
        bool is_sound = element && (visit || deferred_check(element, fault));
        bool wants_more = is_sound && (!visit || visit(element, data));
        if (nests)
            json_decref(element);
        arena_release(&arena);
        if (!is_sound)
            return false;

        next = skip_spaces(next, rest.end);
        if (!wants_more || (next < rest.end && *next == ']'))
            return true;
        if (next == rest.end)
            return refuse(rest, next, "JSON that is cut short", "']' expected", fault);
        if (*next != ',')
            return refuse(rest, next + 1, "text that is not JSON", "',' or ']' expected", fault);
    }
}

/* A fault in a long array misleads the search for its end, so it counts before any later one. */
static void refuse_skeleton(struct piece piece, const struct skeleton *skeleton,
                            const json_error_t *error, struct syntax_fault *fault)
{
    const char *at = piece.next + error->position;

    for (const struct gap *gap = skeleton->gaps;
         gap < skeleton->gaps + skeleton->count && gap->piece.next + 1 < at; gap++) {
        if (!visit_elements(gap->piece, gap->array->within, NULL, NULL, fault))
            return;
        at += size_of(gap->piece) - strlen("[]");
    }
    refuse_as_jansson(piece, at, error, fault);
}

static json_t *stand_in(const struct gap *gap)
{
    return JSON_RECORD({TEXT_KEY, json_stringn_nocheck(gap->piece.next, size_of(gap->piece))},
                       {"line", json_count(gap->piece.line)},
                       {"column", json_count(gap->piece.column)},
                       {"within", json_count(gap->array->within)});
}

static json_t *parse(struct piece piece, enum deferral deferral, struct syntax_fault *fault)
{
    struct skeleton skeleton = {0};
    size_t size = size_of(piece);
    json_error_t error;

    if (deferral != DEFER_NOTHING)
        find_gaps(piece, deferral, &skeleton);
    for (size_t i = 0; i < skeleton.count; i++)
        size -= size_of(skeleton.gaps[i].piece);
    if (size > DOCUMENT_LIMIT_BYTES) {
        refuse_size(piece, piece.next, fault);
        return NULL;
    }

    const char *next = piece.next;
    for (const struct gap *gap = skeleton.gaps; gap < skeleton.gaps + skeleton.count; gap++) {
        text_append_bytes(&skeleton.text, next, (size_t)(gap->piece.next - next));
        text_append(&skeleton.text, "[]");
        next = gap->piece.end;
    }
    text_append_bytes(&skeleton.text, next, (size_t)(piece.end - next));

    json_t *value = json_loadb(skeleton.text.data, skeleton.text.length, DECODING, &error);
    if (!value)
        refuse_skeleton(piece, &skeleton, &error, fault);
    for (const struct gap *gap = skeleton.gaps; value && gap < skeleton.gaps + skeleton.count;
         gap++)
        json_object_set_new(value, gap->array->key, stand_in(gap));
    free(skeleton.text.data);
    return value;
}

json_t *deferred_parse(struct span text, enum deferral deferral, struct syntax_fault *fault)
{
    return parse((struct piece){text.text, text.text + text.length, 1, 0}, deferral, fault);
}

bool is_deferred(const json_t *value)
{
    return json_object_get(value, TEXT_KEY) != NULL;
}

bool has_deferred(const json_t *object)
{
    for (size_t i = 0; i < COUNT_OF(long_arrays); i++)
        if (is_deferred(json_object_get(object, long_arrays[i].key)))
            return true;
    return false;
}

bool deferred_visit(const json_t *array, element_visitor *visit, void *data,
                    struct syntax_fault *fault)
{
    const json_t *text = json_object_get(array, TEXT_KEY);
    struct piece piece = {
        .next = json_string_value(text),
        .end = json_string_value(text) + json_string_length(text),
        .line = (size_t)json_natural(json_object_get(array, "line")),
        .column = (size_t)json_natural(json_object_get(array, "column")),
    };
    return visit_elements(piece, json_natural(json_object_get(array, "within")), visit, data,
                          fault);
}

bool deferred_check(const json_t *object, struct syntax_fault *fault)
{
    for (size_t i = 0; i < COUNT_OF(long_arrays); i++) {
        const json_t *array = json_object_get(object, long_arrays[i].key);
        if (is_deferred(array) && !deferred_visit(array, NULL, NULL, fault))
            return false;
    }
    return true;
}
