#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <rastrum/image.hpp>

namespace rastrum::testing {

/// A new folder that is removed, with all it holds, at the end of a test.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

    /// Makes any folders that `name` holds, and returns the file's path.
    std::filesystem::path write(const std::string& name, std::string_view contents) const;
    std::string read(const std::string& name) const;

private:
    std::filesystem::path path_;
};

/// An image of these pixels, row after row.
Image image_of(Size size, std::initializer_list<Rgba8> pixels);

/// The bytes of numbers, as this machine stores them.
template <class T>
std::string bytes_of(std::initializer_list<T> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

/// Replaces every `from`, and throws if there is none.
std::string replaced(std::string text, std::string_view from, std::string_view to);

}  // namespace rastrum::testing
