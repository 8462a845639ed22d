#include "scenes/readers/assimp/library.hpp"

#include <climits>
#include <cmath>
#include <mutex>

#include <assimp/cimport.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <rastrum/error.hpp>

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

}  // namespace

ScenePointer parse(const Bytes& file, const std::string& suffix) {
    if (file.size() > UINT_MAX) throw InputError("a file of this format may have at most 4 GB");
    static std::mutex one_error_message;  // Assimp keeps a single one for all threads.
    const std::lock_guard lock(one_error_message);
    const aiScene* const scene = RASTRUM_ASSIMP(aiImportFileFromMemory)(
        file.text().data(), static_cast<unsigned>(file.size()), 0, suffix.substr(1).c_str());
    if (scene == nullptr) {
        throw InputError(
            fmt::format("damaged or unsupported: {:.200}", RASTRUM_ASSIMP(aiGetErrorString)()));
    }
    return {scene, RASTRUM_ASSIMP(aiReleaseImport)};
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
