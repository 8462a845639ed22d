#include "scenes/readers/gltf/document.hpp"

#include <cstring>
#include <limits>

#include <nlohmann/json.hpp>

#include "common/support/json.hpp"
#include "common/support/refusals.hpp"
#include "scenes/readers/parallel.hpp"
#include "scenes/readers/text_encoding.hpp"

namespace rastrum::gltf {
namespace {

using Json = nlohmann::json;

constexpr std::array<std::string_view, 19> kSupportedExtensions{
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_xmp",  // Both of these hold only metadata.
    "KHR_xmp_json_ld",
};

struct Container {
    Bytes json, binary;
};

std::uint32_t word_at(const Bytes& file, std::size_t offset) {
    if (!file.holds(offset, 4)) {
        throw InputError(fmt::format("byte {}: the file ends inside a header", file.size()));
    }
    std::uint32_t word = 0;
    std::memcpy(&word, file.data() + offset, sizeof word);
    return word;
}

Container split_container(const Bytes& file) {
    if (!file.text().starts_with("glTF")) return {as_utf8(file), {}};
    if (const auto version = word_at(file, 4); version != 2) {
        throw InputError(fmt::format("this is GLB version {}; only 2 is supported", version));
    }
    const std::size_t length = word_at(file, 8);
    if (length > file.size()) {
        throw InputError(
            fmt::format("the file is truncated: it has {} bytes of {}", file.size(), length));
    }
    Container container;
    for (std::size_t offset = 12; offset + 8 <= length;) {
        const std::size_t size = word_at(file, offset);
        if (!file.holds(offset + 8, size)) {
            throw InputError(fmt::format("byte {}: a chunk of {} bytes passes the end of the file",
                                         offset, size));
        }
        const std::string_view type = file.text().substr(offset + 4, 4);
        if (type == "JSON") container.json = file.slice(offset + 8, size);
        if (type.starts_with("BIN")) container.binary = file.slice(offset + 8, size);
        offset += 8 + size;
    }
    return container;
}

/// tinygltf's structures are far larger than the shortest text that asks for one.
void check_model_fits(const Json& root) {
    const auto bytes = [](const Json& owner, const char* list, std::size_t each) {
        return owner.contains(list) ? owner.at(list).size() * each : 0;
    };
    std::size_t total = bytes(root, "nodes", sizeof(tinygltf::Node)) +
                        bytes(root, "meshes", sizeof(tinygltf::Mesh)) +
                        bytes(root, "materials", sizeof(tinygltf::Material)) +
                        bytes(root, "textures", sizeof(tinygltf::Texture)) +
                        bytes(root, "samplers", sizeof(tinygltf::Sampler)) +
                        bytes(root, "accessors", sizeof(tinygltf::Accessor)) +
                        bytes(root, "scenes", sizeof(tinygltf::Scene)) +
                        bytes(root, "animations", sizeof(tinygltf::Animation));
    if (root.contains("meshes")) {
        for (const Json& mesh : root.at("meshes"))
            total += bytes(mesh, "primitives", sizeof(tinygltf::Primitive));
    }
    // A vector that grows holds its old elements and the new at once.
    require_memory(2 * static_cast<double>(total), "the JSON");
}

void check_version(const Json& root) {
    const Json asset = root.value("asset", Json::object());
    if (!asset.contains("version")) throw InputError("not a glTF file: it has no asset.version");
    const std::string version = asset.at("version");
    const std::string least = asset.value("minVersion", "2.0");
    if (version != "2" && !version.starts_with("2.")) {
        throw InputError(fmt::format("this is glTF {}; only version 2 is supported", version));
    }
    if (least != "2.0") {
        throw InputError(fmt::format("the file needs glTF {}; only 2.0 is supported", least));
    }
}

void check_extensions(const Json& root, Import& import) {
    const auto unsupported = [&](const char* list) {
        auto names = root.value(list, std::vector<std::string>{});
        std::erase_if(names, [](const std::string& name) {
            return std::ranges::contains(kSupportedExtensions, name);
        });
        return names;
    };
    if (const auto names = unsupported("extensionsRequired"); !names.empty()) {
        throw InputError(fmt::format("the required extension {} is not supported", names[0]));
    }
    for (const std::string& name : unsupported("extensionsUsed")) {
        import.warn(fmt::format("the extension {} is not supported, and is ignored", name));
    }
}

/// An index or a size. The library's own conversion would wrap, or overflow on a huge float.
std::int64_t whole_number(const Json& object, const char* key, std::int64_t otherwise,
                          double most) {
    if (!object.contains(key)) return otherwise;
    const double value = object.at(key);
    if (value < 0 || value > most)
        throw InputError(fmt::format("{} {} is out of range", key, value));
    return static_cast<std::int64_t>(value);
}

int view_index(const Json& object) {
    return static_cast<int>(
        whole_number(object, "bufferView", -1, std::numeric_limits<int>::max()));
}

Bytes read_buffer(const Json& buffer, const Bytes& binary_chunk, Import& import) {
    // The buffer that meshopt data would decompress into has no contents of its own.
    if (buffer.value("/extensions/EXT_meshopt_compression/fallback"_json_pointer, false)) return {};
    const std::string uri = buffer.value("uri", "");
    std::optional<Bytes> bytes = uri.empty() ? binary_chunk : data_of_uri(uri);
    if (!bytes) bytes = Bytes::map_file(import.find(uri, import.path().parent_path()));
    const std::size_t length = whole_number(buffer, "byteLength", std::ssize(*bytes), 0x1p53);
    if (length > bytes->size()) {
        throw InputError(fmt::format("'{:.60}' is truncated: it has {} bytes of {}",
                                     uri.empty() ? "the binary chunk" : uri, bytes->size(),
                                     length));
    }
    return bytes->slice(0, length);
}

Json take(Json& root, const char* array_name) {
    Json array = std::move(root[array_name]);
    root.erase(array_name);
    return array;
}

/// The JSON for tinygltf, less what it rejects although the specification allows it.
std::string adapted_json(Json& root) {
    // Draco's and sparse indices need no buffer view, so they get a placeholder after the last.
    Json& views = root["bufferViews"];
    for (std::size_t index = 0; index < root["accessors"].size(); ++index) {
        Json& accessor = root["accessors"][index];
        if (accessor.emplace("bufferView", views.size()).second) continue;
        within("accessors", index, [&] { at(views, view_index(accessor), "bufferViews"); });
    }
    views.push_back({{"buffer", 0}, {"byteLength", 1}});
    for (Json& skin : root["skins"]) skin.emplace("inverseBindMatrices", -1);
    for (Json& animation : root["animations"]) {
        for (Json& channel : animation["channels"]) channel["target"].emplace("node", -1);
    }
    return root.dump();
}

tinygltf::Model parse_model(Json& root) {
    const std::string json = adapted_json(root);
    root = {};  // tinygltf makes its own.
    tinygltf::Model model;
    std::string error, warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, json.data(),
                                                  static_cast<unsigned>(json.size()), "")) {
        throw InputError(error.empty() ? "malformed glTF" : error.substr(0, error.find('\n')));
    }
    model.bufferViews.pop_back();
    for (tinygltf::Accessor& accessor : model.accessors) {
        if (std::cmp_equal(accessor.bufferView, model.bufferViews.size())) accessor.bufferView = -1;
    }
    return model;
}

Bytes range_of(const std::vector<Bytes>& buffers, int index, std::size_t offset, std::size_t size) {
    const Bytes& buffer = at(buffers, index, "buffers");
    if (!buffer.holds(offset, size)) {
        throw InputError(fmt::format("{} bytes at offset {} do not fit in a buffer of {}", size,
                                     offset, buffer.size()));
    }
    return buffer.slice(offset, size);
}

Bytes read_view(const tinygltf::BufferView& view, const std::vector<Bytes>& buffers) {
    const tinygltf::Value& meshopt = extension(view, "EXT_meshopt_compression");
    if (!meshopt.IsObject())
        return range_of(buffers, view.buffer, view.byteOffset, view.byteLength);
    const auto unsigned_member = [&](const char* key) {
        return static_cast<std::uint32_t>(integer(member(meshopt, key), 0));
    };
    return decompress_view(meshopt,
                           range_of(buffers, integer(member(meshopt, "buffer")),
                                    unsigned_member("byteOffset"), unsigned_member("byteLength")));
}

/// Many views may unpack the same compressed bytes.
void check_views_fit(const tinygltf::Model& model) {
    double bytes = 0;
    for (const tinygltf::BufferView& view : model.bufferViews) {
        const tinygltf::Value& meshopt = extension(view, "EXT_meshopt_compression");
        bytes += std::clamp(
            number(member(meshopt, "count"), 0) * number(member(meshopt, "byteStride"), 0), 0.0,
            kBestMeshoptRatio * std::abs(number(member(meshopt, "byteLength"), 0)));
    }
    require_memory(bytes, "the meshopt data");
}

Document read_document(Import& import) {
    const Container container = split_container(import.file());
    Json root = parse_json(container.json.text());
    check_model_fits(root);
    check_version(root);
    check_extensions(root, import);

    // tinygltf would copy every buffer and image, from wherever the file points.
    Document document;
    std::vector<Bytes> buffers;
    for (const Json& buffer : take(root, "buffers")) {
        buffers.push_back(within("buffers", buffers.size(),
                                 [&] { return read_buffer(buffer, container.binary, import); }));
    }
    for (const Json& image : take(root, "images")) {
        document.images.push_back({image.value("uri", ""), view_index(image)});
    }
    document.model = parse_model(root);
    check_views_fit(document.model);
    document.views.resize(document.model.bufferViews.size());
    run_jobs(document.views.size(), [&](std::size_t index) {
        document.views[index] = within("bufferViews", index, [&] {
            return read_view(document.model.bufferViews[index], buffers);
        });
    });
    return document;
}

}  // namespace

std::optional<Bytes> data_of_uri(const std::string& uri) {
    if (!uri.starts_with("data:")) return std::nullopt;
    const std::size_t payload = uri.find(";base64,");
    std::vector<unsigned char> data;
    std::string media_type;
    // tinygltf knows only a few media types, and the type makes no difference to us.
    if (payload == std::string::npos ||
        !tinygltf::DecodeDataURI(&data, media_type,
                                 "data:application/octet-stream" + uri.substr(payload), 0, false)) {
        throw InputError("the data URI does not hold base64");
    }
    return Bytes::own(std::move(data));
}

Document parse_document(Import& import) {
    try {
        return read_document(import);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();  // "[json.exception.KIND] cause"
        throw InputError(
            fmt::format("invalid glTF JSON:{:.200}", message.substr(message.find(']') + 1)));
    }
}

}  // namespace rastrum::gltf
