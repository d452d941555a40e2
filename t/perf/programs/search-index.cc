/* Indexes generated documents and answers queries, with the C++ library's strings, containers,
 * algorithms, variants and smart pointers. */
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iterator>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

namespace
{

class Author
{
public:
    // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): runs must repeat.
    Author()
    {
        std::vector<double> weights;
        for (int rank = 1; rank <= 20000; rank++) {
            std::string word(2 + generator() % 9, ' ');
            std::generate(word.begin(), word.end(), [&] { return char('a' + generator() % 26); });
            vocabulary.push_back(std::move(word));
            weights.push_back(1.0 / rank);
        }
        zipf = {weights.begin(), weights.end()};
    }

    const std::string &word()
    {
        return vocabulary[zipf(generator)];
    }

    std::string document()
    {
        std::string text;
        for (auto left = 50 + generator() % 300; left > 0; left--)
            text.append(word()).push_back(' ');
        return text;
    }

private:
    std::minstd_rand generator;
    std::vector<std::string> vocabulary;
    std::discrete_distribution<> zipf;
};

struct Hit {
    int document;
    double score;
};

using Hits = std::vector<Hit>;

bool by_document(const Hit &left, const Hit &right)
{
    return left.document < right.document;
}

struct Combination;
using Query = std::variant<std::string, std::unique_ptr<Combination>>;

struct Combination {
    bool needs_both;
    Query left, right;
};

class Index
{
public:
    void add(std::string_view text)
    {
        std::map<std::string_view, int> counts;
        for (size_t end; (end = text.find(' ')) != text.npos; text.remove_prefix(end + 1))
            counts[text.substr(0, end)]++;
        for (const auto &[word, count] : counts)
            postings[std::string(word)].push_back({documents, 1 + std::log(count)});
        documents++;
    }

    Hits find(const Query &query) const
    {
        return std::visit([this](const auto &part) { return match(part); }, query);
    }

private:
    Hits match(const std::string &word) const
    {
        Hits hits;
        if (auto found = postings.find(word); found != postings.end()) {
            double rarity = std::log(documents / double(found->second.size()));
            std::transform(found->second.begin(), found->second.end(), std::back_inserter(hits),
                           [=](Hit hit) {
                               return Hit{hit.document, hit.score * rarity};
                           });
        }
        return hits;
    }

    Hits match(const std::unique_ptr<Combination> &both) const
    {
        Hits left = find(both->left), right = find(both->right), hits;
        if (both->needs_both)
            std::set_intersection(left.begin(), left.end(), right.begin(), right.end(),
                                  std::back_inserter(hits), by_document);
        else
            std::set_union(left.begin(), left.end(), right.begin(), right.end(),
                           std::back_inserter(hits), by_document);
        return hits;
    }

    std::unordered_map<std::string, Hits> postings;
    int documents = 0;
};

Query make_query(Author &author, int depth)
{
    if (depth == 0)
        return author.word();
    return std::make_unique<Combination>(
        Combination{depth == 2, make_query(author, depth - 1), make_query(author, depth - 1)});
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): that ends the benchmark, as it should.
int main()
{
    Author author;
    Index index;
    for (int i = 0; i < 1500; i++)
        index.add(author.document());
    for (int i = 0; i < 2000; i++) {
        Hits hits = index.find(make_query(author, i % 4));
        std::stable_sort(hits.begin(), hits.end(), [](const Hit &left, const Hit &right) {
            return left.score > right.score;
        });
        std::printf("%zu %d\n", hits.size(), hits.empty() ? -1 : hits.front().document);
    }
}
