#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

namespace rastrum::testing {

using Json = nlohmann::json;

/// A glTF file for a test to change. It starts as the triangle (0, 0, 0), (2, 0, 0), (0, 3, 0),
/// whose positions are accessor 0, on node 0.
struct GltfFile {
    ScratchFolder folder;
    Json json = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
    std::string buffer;

    GltfFile() { add_floats("VEC3", {0, 0, 0, 2, 0, 0, 0, 3, 0}); }

    Json& primitive() { return json["meshes"][0]["primitives"][0]; }

    /// Merges JSON text into the object at a JSON pointer.
    void set(const std::string& pointer, const std::string& text) {
        json[Json::json_pointer(pointer)].merge_patch(Json::parse(text));
    }

    std::size_t add_view(const std::string& bytes) {
        json["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
        buffer += bytes + std::string(-bytes.size() % 4, '\0');
        return json["bufferViews"].size() - 1;
    }

    std::size_t add_accessor(const std::string& type, int component_type, std::size_t count,
                             const std::string& bytes) {
        const std::size_t view = add_view(bytes);
        json["accessors"].push_back({{"bufferView", view},
                                     {"type", type},
                                     {"componentType", component_type},
                                     {"count", count}});
        return json["accessors"].size() - 1;
    }

    std::size_t add_floats(const std::string& type, std::initializer_list<float> values) {
        const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
        return add_accessor(type, 5126, values.size() / width, bytes_of(values));
    }

    std::filesystem::path write() {
        if (!json.contains("buffers"))
            json["buffers"] = {{{"uri", "m.bin"}, {"byteLength", buffer.size()}}};
        folder.write("m.bin", buffer);
        return folder.write("m.gltf", json.dump());
    }

    Scene read(const LoadOptions& options = {}) { return load_strictly(write(), options); }
};

}  // namespace rastrum::testing
