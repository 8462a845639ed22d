#include "tests/support/scratch_folder.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace rastrum::testing {

ScratchFolder::ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "rastrum-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::string& name,
                                           std::string_view contents) const {
    std::filesystem::path file = path_ / name;
    create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file;
}

std::string ScratchFolder::read(const std::string& name) const {
    std::ostringstream contents;
    contents << std::ifstream(path_ / name, std::ios::binary).rdbuf();
    return contents.str();
}

Image image_of(Size size, std::initializer_list<Rgba8> pixels) {
    Image image{size, Buffer<Rgba8>(pixels.size())};
    std::ranges::copy(pixels, image.pixels.begin());
    return image;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    std::size_t at = text.find(from);
    if (at == std::string::npos) throw std::logic_error("there is no " + std::string(from));
    for (; at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

}  // namespace rastrum::testing
