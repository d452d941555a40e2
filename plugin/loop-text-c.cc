/* Reads C and C++ as written, macros unexpanded, just far enough to see where a statement ends. */
#include "plugin/hash.h"
#include "plugin/loop-text.h"
#include "plugin/names.h"

#include <string_view>

namespace qosprof
{
namespace
{

struct Token {
    std::string text;
    TextPlace place;
    bool is_directive; /* or a part of one */
    bool starts_line;
};

/* ---- Tokens ---- */

class Lexer
{
public:
    explicit Lexer(const std::string &text) : text(text)
    {
    }

    std::vector<Token> tokens()
    {
        std::vector<Token> all;
        bool is_directive = false;
        while (skip_layout()) {
            if (starts_line)
                is_directive = peek() == '#';
            Token token{"", {line, at - line_start + 1}, is_directive, starts_line};
            starts_line = false;
            read(token.text);
            all.push_back(std::move(token));
        }
        return all;
    }

private:
    char peek(size_t ahead = 0) const
    {
        return at + ahead < text.size() ? text[at + ahead] : '\0';
    }

    bool sees(std::string_view prefix) const
    {
        return text.compare(at, prefix.size(), prefix) == 0;
    }

    bool has_more() const
    {
        return at < text.size();
    }

    /* Every kind of line end comes back as '\n'. */
    char take()
    {
        at += sees("\r\n");
        char byte = has_more() ? text[at++] : '\0';
        if (byte != '\n' && byte != '\r')
            return byte;
        line++;
        line_start = at;
        return '\n';
    }

    bool at_line_end(size_t ahead = 0) const
    {
        return peek(ahead) == '\n' || peek(ahead) == '\r';
    }

    bool skip_splice()
    {
        return peek() == '\\' && at_line_end(1) && take() && take();
    }

    bool skip_comment()
    {
        if (peek() != '/' || (peek(1) != '/' && peek(1) != '*'))
            return false;
        bool is_block = peek(1) == '*';
        for (at += 2; has_more() && !(is_block ? sees("*/") : at_line_end());)
            if (!skip_splice())
                take();
        at = std::min(text.size(), at + (is_block ? 2 : 0));
        return true;
    }

    bool skip_layout()
    {
        while (has_more())
            if (ISSPACE(peek()))
                starts_line |= take() == '\n';
            else if (!skip_splice() && !skip_comment())
                return true;
        return false;
    }

    static bool is_letter(char byte)
    {
        return ISIDNUM(byte) || byte == '$' || (byte & 0x80);
    }

    void read(std::string &token)
    {
        char first = take();
        token = first;
        if (first == '"' || first == '\'')
            return read_quoted(token);
        if ((first == '+' || first == '-') && peek() == first)
            token += take();
        while (is_letter(first) &&
               (is_letter(peek()) || (ISDIGIT(first) && peek() == '\'' && ISALNUM(peek(1)))))
            token += take();
        if (peek() != '"')
            return;
        for (const char *prefix : {"R", "LR", "uR", "UR", "u8R"})
            if (token == prefix)
                return read_raw(token);
    }

    /* An apostrophe in prose, as under `#if 0`, reaches no further than its line. */
    void read_quoted(std::string &token)
    {
        while (has_more() && !at_line_end()) {
            if (skip_splice())
                continue;
            token += take();
            if (token.back() == token[0])
                return;
            if (token.back() == '\\')
                token += take();
        }
    }

    void read_raw(std::string &token)
    {
        const size_t longest_delimiter = 16;
        std::string start = text.substr(at + 1, longest_delimiter);
        std::string end = ")" + start.substr(0, start.find('(')) + "\"";
        while (has_more() && !sees(end))
            token += take();
        at = std::min(text.size(), at + end.size());
    }

    const std::string &text;
    size_t at = 0;
    size_t line_start = 0;
    unsigned line = 1;
    bool starts_line = true;
};

/* ---- Statements ---- */

bool is_loop_keyword(const Token &token)
{
    return token.text == "for" || token.text == "while" || token.text == "do";
}

/* Functions take the index of a token, and return that of the first token past what they read. */
class Statements
{
public:
    Statements(const std::vector<Token> &tokens, size_t first) : tokens(tokens), first(first)
    {
    }

    /* Braces around one statement are layout, and so is the break between two strings. */
    LoopText read_loop()
    {
        size_t end = std::min(statement(first, 0), tokens.size());
        while (end > first + 1 && (tokens[end - 1].is_directive || is_passed_over(end - 1)))
            end--;
        std::string spelling;
        for (size_t at = first; at < end; at++) {
            const std::string &text = tokens[at].text;
            if (at > first && text[0] == '"' && tokens[at - 1].text[0] == '"')
                spelling.replace(spelling.size() - 1, 1, text, 1);
            else if (!idle_braces.count(at))
                spelling.append(" ").append(text);
        }
        return {Hash().add(spelling).value(), tokens[end - 1].place.first};
    }

private:
    static constexpr unsigned deepest = 1000;

    bool is(size_t at, const char *text) const
    {
        return at < tokens.size() && tokens[at].text == text;
    }

    bool is_directive(size_t at, const char *prefix) const
    {
        return tokens[at].starts_line && is(at, "#") && at + 1 < tokens.size() &&
               starts_with(tokens[at + 1].text, prefix);
    }

    bool is_passed_over(size_t at) const
    {
        return at >= last_gap.first && at < last_gap.second;
    }

    /* Each branch of an #if may open the same brace, so only one branch gives structure. */
    size_t next(size_t at)
    {
        size_t from = ++at;
        for (unsigned open = 0; at < tokens.size() && (open || tokens[at].is_directive); at++)
            if (open ? is_directive(at, "if") : is_directive(at, "el") || is_disabled(at))
                open++;
            else if (open && (is_directive(at, "endif") || ends_disabled(at, open)))
                open--;
        last_gap = {from, at};
        return at;
    }

    bool is_disabled(size_t at)
    {
        return in_disabled = is_directive(at, "if") && is(at + 2, "0");
    }

    bool ends_disabled(size_t at, unsigned open)
    {
        return open == 1 && is_directive(at, "el") && std::exchange(in_disabled, false);
    }

    /* One token, or all from a bracket to its match. */
    size_t group(size_t at)
    {
        for (int open = 0; at < tokens.size();) {
            char mark = tokens[at].text[0];
            open += (mark == '(' || mark == '[' || mark == '{') -
                    (mark == ')' || mark == ']' || mark == '}');
            at = next(at);
            if (open <= 0)
                break;
        }
        return at;
    }

    /* From a keyword, past any `constexpr`, to the end of the parentheses. */
    size_t head(size_t at)
    {
        at = next(at);
        return group(is(at, "(") ? at : next(at));
    }

    size_t block(size_t open, unsigned depth)
    {
        size_t at = next(open);
        size_t count = 0;
        for (; at < tokens.size() && !is(at, "}"); count++)
            at = statement(at, depth + 1);
        if (count == 1)
            idle_braces.insert({open, at});
        return next(at);
    }

    size_t statement(size_t at, unsigned depth)
    {
        if (depth > deepest || at >= tokens.size())
            return group(at);
        if (is(at, "{"))
            return block(at, depth);
        if (is(at, "for") || is(at, "while") || is(at, "switch"))
            return statement(head(at), depth + 1);
        if (is(at, "do"))
            return plain_statement(statement(next(at), depth + 1), depth);
        if (!is(at, "if"))
            return plain_statement(at, depth);
        at = statement(head(at), depth + 1);
        return is(at, "else") ? statement(next(at), depth + 1) : at;
    }

    /* In `EACH (item) { ... }`, a macro stands for the head of a statement. */
    size_t plain_statement(size_t at, unsigned depth)
    {
        size_t after_name = next(at);
        size_t rest = is(after_name, "(") ? group(after_name) : after_name;
        bool is_head = at < tokens.size() && ISIDST(tokens[at].text[0]) && !is(at, "return");
        if (is_head && (is(rest, "{") || is(rest, "if") || is(rest, "for") || is(rest, "do")))
            return statement(rest, depth + 1);
        while (at < tokens.size() && !is(at, ";") && !is(at, "}"))
            at = group(at);
        return is(at, ";") ? next(at) : at;
    }

    const std::vector<Token> &tokens;
    size_t first;
    std::set<size_t> idle_braces;
    std::pair<size_t, size_t> last_gap; /* what `next` last passed over */
    bool in_disabled = false;           /* that began with `#if 0` */
};

/* GCC's place may lie in the loop's head. Its column is 0 in a very large unit, and is off where
 * the source was preprocessed in a run of its own. */
std::optional<size_t> find_start(const std::vector<Token> &tokens, TextPlace place, bool in_macro)
{
    const size_t longest_head = 256;
    auto index_of = [&](TextPlace wanted) -> size_t {
        auto is_before = [&](const Token &token) { return token.place < wanted; };
        return std::partition_point(tokens.begin(), tokens.end(), is_before) - tokens.begin();
    };
    size_t begin = index_of({place.first, 0});
    size_t end = index_of({place.first + 1, 0});
    if (begin == end)
        return std::nullopt;
    size_t nearest = std::max(index_of({place.first, place.second + 1}), begin + 1) - 1;
    if (in_macro)
        return nearest;
    for (size_t at = nearest + 1; at-- > begin;)
        if (is_loop_keyword(tokens[at]))
            return at;
    for (size_t at = nearest; at < end; at++)
        if (is_loop_keyword(tokens[at]))
            return at;
    for (size_t at = nearest, open = 0; at-- > 0 && nearest - at < longest_head;) {
        if (tokens[at].text == "(" && open == 0 && at > 0 && is_loop_keyword(tokens[at - 1]))
            return at - 1;
        open += (tokens[at].text == ")") - (tokens[at].text == "(");
    }
    return nearest;
}

} // namespace

LoopReader c_loop_reader(const std::string &text)
{
    return [tokens = Lexer(text).tokens()](TextPlace place, bool is_in_macro) {
        std::optional<size_t> start = find_start(tokens, place, is_in_macro);
        return start ? Statements(tokens, *start).read_loop() : LoopText{};
    };
}

} // namespace qosprof
