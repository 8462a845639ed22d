#include "common/support/json.hpp"

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/support/memory.hpp"
#include "common/support/refusals.hpp"

namespace rastrum {
namespace {

/// The place of the quote that closes the string which opens at `at`, or else the text's end.
std::size_t end_of_string(std::string_view text, std::size_t at) {
    while ((at = text.find('"', at + 1)) != std::string_view::npos) {
        const std::size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
        if (backslashes % 2 == 0) return at;
    }
    return text.size();
}

/// What the parsed text would hold, from its punctuation. It also checks the depth.
std::size_t bytes_when_parsed(std::string_view text) {
    // The heap's blocks. A value's place in its list is copied once more when the list is freed.
    constexpr std::size_t kValue = 2 * sizeof(nlohmann::json), kMember = 64, kObject = 64,
                          kList = 32, kString = 48;
    std::size_t bytes = 0;
    std::int64_t depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        switch (text[at]) {
            case '"':
                at = end_of_string(text, at);
                if (!text.substr(std::min(at, text.size() - 1) + 1).starts_with(':'))
                    bytes += kString;
                break;
            case ',':
                bytes += kValue;
                break;
            case ':':
                bytes += kMember;
                break;
            case '{':
            case '[':
                bytes += text[at] == '{' ? kObject : kList;
                if (++depth <= kMaxJsonDepth) break;
                throw InputError(fmt::format("byte {}: the JSON is nested more than {} levels deep",
                                             at, kMaxJsonDepth));
            case '}':
            case ']':
                --depth;
                break;
            default:
                break;
        }
    }
    return bytes;
}

}  // namespace

nlohmann::json parse_json(std::string_view text) {
    require_at_most(static_cast<double>(text.size()), kMaxDocumentBytes, "bytes of JSON");
    // Freeing a JSON value allocates, so to run out of memory while parsing may end the process.
    // Lists grow by doubling, and every caller goes on to build as much again.
    const std::size_t bytes = 2 * bytes_when_parsed(text);
    require_memory(static_cast<double>(bytes), "the JSON");
    allocate_pages(bytes);  // Throws if too much of that memory is already in use.
    return nlohmann::json::parse(text);
}

}  // namespace rastrum
