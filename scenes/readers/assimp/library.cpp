#include "scenes/readers/assimp/library.hpp"

#include <cmath>
#include <mutex>
#include <sstream>

#include <assimp/cimport.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include "common/support/isolation.hpp"
#include "common/support/refusals.hpp"
#include "scenes/readers/text_encoding.hpp"
#include "scenes/readers/tokenizer.hpp"

namespace rastrum::assimp {
namespace {

void* find_symbol(const char* name) {
    static void* const library = ::dlopen(RASTRUM_ASSIMP_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    void* const symbol = library != nullptr ? ::dlsym(library, name) : nullptr;
    if (symbol == nullptr) {
        throw InputError("this format needs " RASTRUM_ASSIMP_LIBRARY ", which is not installed");
    }
    return symbol;
}

#define RASTRUM_ASSIMP(function) reinterpret_cast<decltype(&(function))>(find_symbol(#function))

const aiScene* parse_unguarded(const Bytes& file, const std::string& suffix) {
    return RASTRUM_ASSIMP(aiImportFileFromMemory)(
        file.text().data(), static_cast<unsigned>(file.size()), 0, suffix.substr(1).c_str());
}

/// Assimp leaves out a damaged object and says so only in its log, as "Error, T0: cause".
void collect_error(const char* message, char* errors) {
    const std::string_view line = message;
    const bool is_valid = line.contains("no material assigned");
    if (!line.starts_with("Error") || is_valid) return;
    *reinterpret_cast<std::string*>(errors) += trimmed(line.substr(line.find(':') + 1));
    *reinterpret_cast<std::string*>(errors) += '\n';
}

constexpr char kRefused = '!';

/// The errors that the file could be read in spite of, one a line; or `kRefused` and the cause.
std::string try_parsing(const Bytes& file, const std::string& suffix) {
    std::string errors = "\n";
    const aiLogStream log{collect_error, reinterpret_cast<char*>(&errors)};
    RASTRUM_ASSIMP(aiAttachLogStream)(&log);
    if (parse_unguarded(file, suffix) != nullptr) return errors;
    return kRefused + std::string(RASTRUM_ASSIMP(aiGetErrorString)());
}

/// Assimp recurses without end on a cycle, and trusts a file's counts and indices. So another
/// process tries the file first, with memory and time in proportion to its size.
void check_safe_to_parse(const Bytes& file, const std::string& suffix, Import& import) {
    constexpr std::size_t kLeastMemory = 256 << 20, kMemoryPerByte = 400;
    constexpr std::size_t kLeastSeconds = 2, kBytesPerSecond = 50'000;
    const auto report = run_isolated({kLeastMemory + kMemoryPerByte * file.size(),
                                      kLeastSeconds + file.size() / kBytesPerSecond},
                                     [&] { return try_parsing(file, suffix); });
    if (!report)
        throw InputError("damaged: its nodes form a cycle, or an index or count is out of range");
    if (report->contains("bad_alloc")) {
        throw InputError("out of memory, or damaged: it has a count that is larger than the file");
    }
    if (report->starts_with(kRefused)) {
        throw InputError(fmt::format("damaged or unsupported: {:.200}", report->substr(1)));
    }
    std::istringstream lines(report->substr(1));
    std::string line;
    while (std::getline(lines, line)) import.warn(line.substr(0, 200));
}

}  // namespace

ScenePointer parse(Import& import) {
    const Bytes file = as_utf8(import.file());
    require_at_most(static_cast<double>(file.size()), kMaxDocumentBytes, "bytes");
    // The copy of the process must not start while another thread holds one of Assimp's locks.
    static std::mutex one_at_a_time;
    const std::lock_guard lock(one_at_a_time);
    const auto release = RASTRUM_ASSIMP(aiReleaseImport);
    const std::string suffix = suffix_of(import.path());
    check_safe_to_parse(file, suffix, import);
    ScenePointer scene(parse_unguarded(file, suffix), release);
    if (!scene) throw InputError(RASTRUM_ASSIMP(aiGetErrorString)());
    return scene;
}

std::optional<float> number_of(const aiMaterial& material, const char* key, unsigned type,
                               unsigned index) {
    float value = 0;
    unsigned count = 1;
    if (RASTRUM_ASSIMP(aiGetMaterialFloatArray)(&material, key, type, index, &value, &count) !=
            AI_SUCCESS ||
        !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

std::optional<aiColor4D> color_of(const aiMaterial& material, const char* key, unsigned type,
                                  unsigned index) {
    aiColor4D color;
    if (RASTRUM_ASSIMP(aiGetMaterialColor)(&material, key, type, index, &color) != AI_SUCCESS ||
        !std::isfinite(color.r + color.g + color.b + color.a)) {
        return std::nullopt;
    }
    return color;
}

std::optional<std::string> text_of(const aiMaterial& material, const char* key, unsigned type,
                                   unsigned index) {
    aiString text;
    if (RASTRUM_ASSIMP(aiGetMaterialString)(&material, key, type, index, &text) != AI_SUCCESS)
        return std::nullopt;
    return text.C_Str();
}

}  // namespace rastrum::assimp
