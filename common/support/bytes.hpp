#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

namespace rastrum {

/// Read-only bytes of a file or a container. Copies and slices keep them alive.
class Bytes {
public:
    Bytes() = default;

    /// Takes over a string or a vector.
    template <class Container>
    static Bytes own(Container container) {
        const auto owner = std::make_shared<const Container>(std::move(container));
        Bytes bytes;
        bytes.data_ = {owner, reinterpret_cast<const std::uint8_t*>(owner->data())};
        bytes.size_ = owner->size() * sizeof(*owner->data());
        return bytes;
    }

    /// Maps a regular file. Throws InputError for anything else, and never waits on a pipe.
    static Bytes map_file(const std::filesystem::path& path);

    const std::uint8_t* data() const { return data_.get(); }
    std::size_t size() const { return size_; }
    std::string_view text() const { return {reinterpret_cast<const char*>(data()), size_}; }

    bool holds(std::size_t offset, std::size_t length) const {
        return offset <= size_ && length <= size_ - offset;
    }
    /// Requires `holds(offset, length)`.
    Bytes slice(std::size_t offset, std::size_t length) const;

    /// Gives back the memory behind a part of a mapped file. It is read again if it is needed.
    void evict(std::string_view part) const;

private:
    std::shared_ptr<const std::uint8_t> data_;
    std::size_t size_ = 0;
    bool mapped_ = false;
};

}  // namespace rastrum
