#include <meshoptimizer.h>

#include "scenes/readers/gltf/document.hpp"

namespace rastrum::gltf {
namespace {

/// meshoptimizer asserts its preconditions, so they are checked first.
void require(bool condition, const char* what) {
    if (!condition) throw InputError(fmt::format("the meshopt data has an invalid {}", what));
}

int decode(const std::string& mode, void* output, std::size_t count, std::size_t stride,
           const Bytes& input) {
    if (mode == "ATTRIBUTES") {
        require(stride % 4 == 0 && stride <= 256, "byteStride");
        return meshopt_decodeVertexBuffer(output, count, stride, input.data(), input.size());
    }
    require(stride == 2 || stride == 4, "byteStride");
    if (mode == "INDICES") {
        return meshopt_decodeIndexSequence(output, count, stride, input.data(), input.size());
    }
    require(mode == "TRIANGLES", "mode");
    require(count % 3 == 0, "count");
    return meshopt_decodeIndexBuffer(output, count, stride, input.data(), input.size());
}

void unfilter(const std::string& filter, void* values, std::size_t count, std::size_t stride) {
    if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(values, count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(values, count, stride);
    } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(values, count, stride);
    } else {
        require(filter.empty() || filter == "NONE", "filter");
    }
}

}  // namespace

Bytes decompress_view(const tinygltf::Value& extension, const Bytes& compressed) {
    const int count = integer(member(extension, "count"));
    const int stride = integer(member(extension, "byteStride"));
    require(count > 0, "count");
    require(stride > 0, "byteStride");
    const std::size_t size = static_cast<std::size_t>(count) * stride;
    require(size <= compressed.size() * kBestMeshoptRatio, "count, larger than its bytes can hold");

    std::vector<std::uint8_t> values(size);
    const std::string& mode = member(extension, "mode").Get<std::string>();
    if (decode(mode, values.data(), count, stride, compressed) != 0) {
        throw InputError("the meshopt data is damaged");
    }
    unfilter(member(extension, "filter").Get<std::string>(), values.data(), count, stride);
    return Bytes::own(std::move(values));
}

}  // namespace rastrum::gltf
