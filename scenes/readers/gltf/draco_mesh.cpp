#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "scenes/readers/gltf/accessor.hpp"

namespace rastrum::gltf {
namespace {

int component_type_of(draco::DataType type) {
    switch (type) {
        case draco::DT_INT8:
            return TINYGLTF_COMPONENT_TYPE_BYTE;
        case draco::DT_UINT8:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
        case draco::DT_INT16:
            return TINYGLTF_COMPONENT_TYPE_SHORT;
        case draco::DT_UINT16:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
        case draco::DT_UINT32:
            return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
        case draco::DT_FLOAT32:
            return TINYGLTF_COMPONENT_TYPE_FLOAT;
        default:
            throw InputError("a Draco attribute has a type that glTF does not allow");
    }
}

Accessor unpack(const draco::Mesh& mesh, const draco::PointAttribute& attribute) {
    Accessor accessor{.count = mesh.num_points(),
                      .stride = static_cast<std::size_t>(attribute.byte_stride()),
                      .components = attribute.num_components(),
                      .component_type = component_type_of(attribute.data_type())};
    std::vector<std::uint8_t> rows(accessor.count * accessor.stride);
    for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
        attribute.GetMappedValue(draco::PointIndex(point), &rows[point * accessor.stride]);
    }
    accessor.bytes = Bytes::own(std::move(rows));
    return accessor;
}

/// The larger of the two counts, of vertices and of faces, that open a stream. It is 0 for a header
/// that the decoder will refuse, and for a version older than glTF's 2.2.
std::uint32_t claimed_count(draco::DecoderBuffer input) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&input, &header).ok()) return 0;
    if (header.version_major != 2 || header.version_minor != 2) return 0;
    input.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) != 0)
        draco::MetadataDecoder().DecodeGeometryMetadata(&input, &metadata);
    if (std::uint8_t traversal = 0; header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING)
        input.Decode(&traversal);
    std::array<std::uint32_t, 2> counts{};
    for (std::uint32_t& count : counts) draco::DecodeVarint(&count, &input);
    return std::ranges::max(counts);
}

/// Draco allocates by its own counts. Exporters' accessors are near them, though not always equal.
void check_count(std::uint32_t claimed, const tinygltf::Model& model,
                 const tinygltf::Primitive& primitive) {
    constexpr std::uint32_t kAlwaysAllowed = 1 << 20, kSlack = 4;
    if (claimed <= kAlwaysAllowed) return;
    for (const int index : {primitive.attributes.at("POSITION"), primitive.indices}) {
        if (index != -1 && claimed / kSlack <= at(model.accessors, index, "accessors").count)
            return;
    }
    throw InputError(fmt::format(
        "the Draco data is damaged: it counts {} elements, far more than its accessors", claimed));
}

}  // namespace

DracoMesh decode_draco(const Document& document, const tinygltf::Primitive& primitive) {
    const tinygltf::Value& description = extension(primitive, "KHR_draco_mesh_compression");
    if (!description.IsObject()) return {};
    const Bytes& view =
        at(document.views, integer(member(description, "bufferView")), "bufferViews");
    draco::DecoderBuffer input;
    const std::string_view bytes = view.text();
    input.Init(bytes.data(), bytes.size());
    check_count(claimed_count(input), document.model, primitive);
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&input);
    if (!decoded.ok()) {
        throw InputError(
            fmt::format("the Draco data is damaged: {}", decoded.status().error_msg()));
    }
    const draco::Mesh& mesh = *decoded.value();

    DracoMesh result;
    for (const auto& [name, index] : primitive.attributes) {
        const int id = integer(member(member(description, "attributes"), name));
        if (id < 0) continue;
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id);
        if (attribute == nullptr) throw InputError(fmt::format("the Draco data has no {}", name));
        Accessor& accessor = result.attributes[name] = unpack(mesh, *attribute);
        accessor.index = index;
        accessor.normalized = at(document.model.accessors, index, "accessors").normalized;
    }
    result.triangles.reserve(std::size_t{3} * mesh.num_faces());
    for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
        for (const auto& point : mesh.face(draco::FaceIndex(face))) {
            result.triangles.push_back(point.value());
        }
    }
    return result;
}

}  // namespace rastrum::gltf
