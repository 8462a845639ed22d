#include <draco/compression/decode.h>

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

}  // namespace

DracoMesh decode_draco(const Document& document, const tinygltf::Primitive& primitive) {
    const tinygltf::Value& description = extension(primitive, "KHR_draco_mesh_compression");
    if (!description.IsObject()) return {};
    const Bytes& view =
        at(document.views, integer(member(description, "bufferView")), "bufferViews");
    draco::DecoderBuffer input;
    input.Init(view.text().data(), view.size());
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
