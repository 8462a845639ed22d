#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

namespace rastrum {

/// An array in memory that its maker chose, such as a GPU's pinned pages. Copies share the
/// elements, which stay valid for as long as any copy lives.
template <class T>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t size) : elements_(new T[size]()), size_(size) {}
    Buffer(std::shared_ptr<T[]> elements, std::size_t size)
        : elements_(std::move(elements)), size_(size) {}

    T* data() const { return elements_.get(); }
    std::size_t size() const { return elements_ ? size_ : 0; }
    bool empty() const { return size() == 0; }
    T* begin() const { return data(); }
    T* end() const { return data() + size(); }
    T& operator[](std::size_t index) const { return data()[index]; }

    /// Shares `count` of the elements, from `first` on. An empty buffer has only empty slices.
    Buffer slice(std::size_t first, std::size_t count) const {
        return empty() ? Buffer() : Buffer({elements_, data() + first}, count);
    }

    friend bool operator==(const Buffer& a, const Buffer& b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }

private:
    std::shared_ptr<T[]> elements_;
    std::size_t size_ = 0;
};

}  // namespace rastrum
