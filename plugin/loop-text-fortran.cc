/* Reads Fortran as statements without comments, blanks, continuation marks or capitals. */
#include "plugin/hash.h"
#include "plugin/loop-text.h"
#include "plugin/names.h"

namespace qosprof
{
namespace
{

const char digits[] = "0123456789";

struct Statement {
    std::string text; /* with its label */
    TextPlace place;
    unsigned last_line;
};

class Splitter
{
public:
    std::vector<Statement> statements;

    void add_free_line(const std::string &line, unsigned number)
    {
        size_t start = line.find_first_not_of(" \t");
        if (start == std::string::npos || line[start] == '!' || line[0] == '#')
            return;
        if (!is_continued)
            end_statement();
        add(line, is_continued && line[start] == '&' ? start + 1 : 0, number);
        std::string *text = is_open ? &statements.back().text : nullptr;
        size_t last = text ? text->find_last_not_of(' ') : std::string::npos;
        is_continued = last != std::string::npos && (*text)[last] == '&';
        if (is_continued)
            text->erase(last);
    }

    void add_fixed_line(const std::string &line, unsigned number)
    {
        size_t start = line.find_first_not_of(" \t");
        if (start == std::string::npos || strchr("cCdD*#", line[0]) ||
            (line[start] == '!' && start != 5))
            return;
        bool is_tabbed = line[0] == '\t';
        bool goes_on =
            line[start] != '0' && (is_tabbed ? start == 1 && ISDIGIT(line[1]) : start == 5);
        if (!goes_on)
            end_statement();
        add(line, goes_on ? start + 1 : 0, number);
    }

private:
    void end_statement()
    {
        is_open = false;
        quote = '\0';
    }

    void add(const std::string &line, size_t at, unsigned number)
    {
        for (; at < line.size() && (quote || line[at] != '!'); at++) {
            char byte = line[at];
            if (!quote && byte == ';')
                end_statement();
            if (!quote && (byte == ';' || ISSPACE(byte)))
                continue;
            if (!std::exchange(is_open, true))
                statements.push_back({"", {number, at + 1}, 0});
            statements.back().text += quote ? byte : static_cast<char>(TOLOWER(byte));
            statements.back().last_line = number;
            if (quote ? byte == quote : byte == '"' || byte == '\'')
                quote = quote ? '\0' : byte;
        }
    }

    bool is_open = false;
    bool is_continued = false;
    char quote = '\0';
};

bool take(std::string &text, const std::string &prefix)
{
    bool found = starts_with(text, prefix);
    text.erase(0, found ? prefix.size() : 0);
    return found;
}

/* 0 if there is none. */
unsigned long take_label(std::string &text)
{
    std::string label = text.substr(0, text.find_first_not_of(digits));
    take(text, label);
    return strtoul(label.c_str(), nullptr, 10);
}

bool has_outside_brackets(const std::string &text, char wanted)
{
    int open = 0;
    for (char byte : text) {
        open += (byte == '(' || byte == '[') - (byte == ')' || byte == ']');
        if (byte == '"' || byte == '\'' || (open == 0 && byte == wanted))
            return byte == wanted;
    }
    return false;
}

/* [label] [name:] do [label [,]] [while (...) | concurrent (...) | name = first, last]
 *
 * Gives the label at which the loop ends, or 0 for `end do`. `dot = 1` has no comma. */
std::optional<unsigned long> read_do(std::string text)
{
    take_label(text);
    size_t name_end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
    if (name_end != std::string::npos && text[name_end] == ':')
        text.erase(0, name_end + 1);
    if (!take(text, "do"))
        return std::nullopt;
    unsigned long label = take_label(text);
    take(text, ",");
    bool is_loop = has_outside_brackets(text, '=')
                       ? has_outside_brackets(text, ',') && !has_outside_brackets(text, ':')
                       : text.empty() || take(text, "while(") || take(text, "concurrent(");
    return is_loop ? std::optional(label) : std::nullopt;
}

LoopText read_loop(const std::vector<Statement> &statements, size_t first)
{
    std::vector<unsigned long> open; /* the loops' labels */
    Hash hash;
    for (size_t at = first; at < statements.size(); at++) {
        std::string text = statements[at].text;
        hash.add(text);
        if (std::optional<unsigned long> label = read_do(text))
            open.push_back(*label);
        unsigned long label = take_label(text);
        if (open.back() == 0 && take(text, "enddo") && !has_outside_brackets(text, '='))
            open.pop_back();
        else
            while (label && !open.empty() && open.back() == label)
                open.pop_back();
        if (open.empty())
            return {hash.value(), statements[at].last_line};
    }
    return {};
}

/* GCC's place lies in the `do` statement, or for OpenMP in the directive ahead of it. */
LoopText find_loop(const std::vector<Statement> &statements, TextPlace place)
{
    auto begin = std::partition_point(statements.begin(), statements.end(),
                                      [&](const auto &one) { return one.last_line < place.first; });
    auto found = statements.end();
    for (auto at = begin; at != statements.end() && (at == begin || at->place <= place); ++at)
        if (read_do(at->text))
            found = at;
    return found == statements.end() ? LoopText{}
                                     : read_loop(statements, found - statements.begin());
}

} // namespace

LoopReader fortran_loop_reader(const std::string &text, bool is_fixed_form)
{
    Splitter splitter;
    unsigned number = 0;
    for (size_t at = 0, end = 0; at < text.size(); at = end + 1) {
        end = std::min(text.find('\n', at), text.size());
        std::string line = text.substr(at, end - at - (end > at && text[end - 1] == '\r'));
        if (is_fixed_form)
            splitter.add_fixed_line(line, ++number);
        else
            splitter.add_free_line(line, ++number);
    }
    return [statements = std::move(splitter.statements)](TextPlace place, bool) {
        return find_loop(statements, place);
    };
}

} // namespace qosprof
