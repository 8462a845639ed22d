#include "scenes/readers/file_finder.hpp"

#include <charconv>
#include <vector>

#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "common/support/suffix.hpp"

namespace rastrum {
namespace {

namespace fs = std::filesystem;

std::string with_plain_spelling(std::string name) {
    if (name.size() >= 2 && (name[0] == '"' || name[0] == '\'') && name.back() == name[0]) {
        name = name.substr(1, name.size() - 2);
    }
    for (std::size_t at = 0; (at = name.find("\\ ", at)) != std::string::npos;) name.erase(at, 1);
    std::ranges::replace(name, '\\', '/');
    if (to_lower(name).starts_with("file://")) name.erase(0, std::string_view("file://").size());
    return name;
}

/// A scheme has at least two letters, which tells it from a drive.
bool is_network_address(std::string_view name) {
    const std::size_t colon = name.find("://");
    return colon != std::string_view::npos && colon >= 2 && name.find('/') > colon;
}

/// The path, then what is left as each of its leading folders is dropped. Following them all
/// would be quadratic, and no model keeps its files so deep.
std::vector<fs::path> tails_of(const fs::path& path) {
    constexpr std::size_t kMostTails = 16;
    const std::vector<fs::path> parts(path.begin(), path.end());
    std::vector<fs::path> tails;
    for (auto part = parts.rbegin(); part != parts.rend() && tails.size() < kMostTails; ++part) {
        tails.push_back(tails.empty() ? *part : *part / tails.back());
    }
    if (parts.size() > kMostTails) tails.push_back(path);
    std::ranges::reverse(tails);
    return tails;
}

void check_file_name(const std::string& spelling) {
    constexpr std::size_t kLongestPath = 4096;
    if (spelling.size() > kLongestPath || spelling.contains('\0')) {
        throw InputError(fmt::format("'{:.40}' is not a file name", spelling.c_str()));
    }
}

}  // namespace

fs::path identity_of(const fs::path& file) {
    std::error_code error;
    fs::path real = fs::canonical(file, error);
    return error ? file : real;
}

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned char byte = text[at];
        if (byte == '%' && at + 2 < text.size()) {
            const char* const digits = &text[at + 1];
            unsigned char escaped = 0;
            if (std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
                byte = escaped;
                at += 2;
            }
        }
        decoded += static_cast<char>(byte);
    }
    return decoded;
}

bool FileFinder::allowed(const Path& path) {
    const bool granted = !may_open_ || may_open_(path);
    refused_ = refused_ || !granted;
    return granted;
}

std::optional<fs::path> FileFinder::entry_in_any_case(const Path& folder, const Path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const auto [listing, is_new] = listings_.try_emplace(folder);
    if (const Path listed = folder.empty() ? "." : folder; is_new && allowed(listed)) {
        for (fs::directory_iterator entry(listed, error), end; entry != end;
             entry.increment(error)) {
            const Path found = entry->path().filename();
            // Of names that differ only in case, the choice must not depend on the disk's order.
            Path& kept = listing->second[to_lower(found.string())];
            kept = std::max(kept, found);
        }
    }
    const auto match = listing->second.find(to_lower(name.string()));
    if (match == listing->second.end()) return std::nullopt;
    return folder / match->second;
}

std::optional<fs::path> FileFinder::follow(Path folder, const Path& relative) {
    if (!allowed(folder / relative)) return std::nullopt;
    for (const Path& part : relative) {
        const auto entry = entry_in_any_case(folder, part);
        if (!entry) return std::nullopt;
        folder = *entry;
    }
    std::error_code error;
    if (!fs::is_regular_file(folder, error) || !allowed(folder)) return std::nullopt;
    return folder;
}

std::optional<fs::path> FileFinder::search(const std::string& name, std::span<const Path> folders) {
    std::vector<Path> candidates = tails_of(name);
    // Downloaded archives commonly keep their images in a folder of this name.
    if (!candidates.empty()) candidates.push_back("textures" / candidates.back());
    for (const Path& candidate : candidates) {
        for (const Path& folder : folders) {
            if (auto found = follow(folder, candidate)) return found;
        }
    }
    return std::nullopt;
}

fs::path FileFinder::find(const std::string& spelling, std::span<const Path> folders) {
    check_file_name(spelling);
    const std::string name = with_plain_spelling(spelling);
    if (is_network_address(name)) {
        throw InputError(fmt::format("'{}' is a network address, which is never opened", spelling));
    }
    refused_ = false;
    if (const auto found = search(name, folders)) return *found;
    if (const auto found = search(percent_decoded(name).c_str(), folders)) return *found;
    fail_to_find(spelling);
}

fs::path FileFinder::find_exact(const std::string& name, std::span<const Path> folders) {
    check_file_name(name);
    refused_ = false;
    for (const Path& folder : folders) {
        std::error_code error;
        if (allowed(folder / name) && fs::is_regular_file(folder / name, error))
            return folder / name;
    }
    fail_to_find(name);
}

void FileFinder::fail_to_find(const std::string& spelling) const {
    throw InputError(fmt::format("'{}' {}", spelling,
                                 refused_ ? "was not found in the folders that may be read"
                                          : "was not found, or is not a regular file"));
}

}  // namespace rastrum
