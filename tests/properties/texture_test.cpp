#include <algorithm>

#include "tests/properties/harness.hpp"

namespace rastrum::testing {
namespace {

Scene textured(Mesh mesh, const Image& image, Sampler sampler = {}) {
    Scene scene;
    Material material = opaque();
    material.base_color_map = TextureMap{scene.add_texture(make_texture(image)), sampler};
    add(scene, std::move(mesh), material);
    return scene;
}

Image noise(Size size) {
    Random random(15);
    const auto code = [&] { return static_cast<std::uint8_t>(random.integer(0, 255)); };
    Image image{size, Buffer<Rgba8>(size.pixel_count())};
    for (Rgba8& texel : image.pixels) texel = {code(), code(), code()};
    return image;
}

constexpr Size kStripesSize{64, 32};

/// Red, green and blue stripes, 1, 2 and 4 texels wide. Each mip level turns one more channel grey.
Image stripes() {
    Image image{kStripesSize, Buffer<Rgba8>(kStripesSize.pixel_count())};
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
        const auto stripe = [&](int width) -> std::uint8_t { return i & width ? 255 : 0; };
        image.pixels[i] = {stripe(1), stripe(2), stripe(4)};
    }
    return image;
}

/// The level, from 0 to 3, at which unfiltered texels of `stripes` were read.
double level_shown(Rgba8 color) {
    const auto greyness = [](int code) { return 1 - std::abs(2 * oracle::decode_srgb(code) - 1); };
    return greyness(color.r) + greyness(color.g) + greyness(color.b);
}

/// Half a code is worth up to 0.009 of a level in each of three channels.
constexpr double kLevelTolerance = 0.03;

TEST_CASE("15. a quad of one texel to a pixel reproduces its texture", "[texture]") {
    const Size size = GENERATE(Size{32, 16}, Size{13, 7}, Size{1, 1});
    const Filter filter = GENERATE(Filter::nearest, Filter::linear);
    const Image image = noise(size);
    const Scene scene = textured(rectangle({0, 0}, corner_of(size.width, size.height), size), image,
                                 {.magnify = filter, .minify = filter});
    CHECK((render_everywhere(scene, flat_camera(), options_for(size)).color == image));
}

TEST_CASE("15. coordinates beyond the texture repeat, clamp or mirror", "[texture]") {
    const auto [wrap, texels] = GENERATE(table<Wrap, std::string>(
        {{Wrap::repeat, "012012012"}, {Wrap::clamp, "000012222"}, {Wrap::mirror, "210012210"}}));
    const Size size{9, 9};
    Mesh mesh = rectangle({0, 0}, corner_of(9, 9), size);
    for (Float2& uv : mesh.uvs[0]) uv = {3 * uv[0] - 1, 3 * uv[1] - 1};
    const Image image = noise({3, 3});
    const Frame frame =
        render_everywhere(textured(mesh, image, {wrap, wrap}), flat_camera(), options_for(size));
    require_at_every_sample(options_for(size), [&, &index = texels](const Sample& sample) {
        return frame.color.pixels[sample.index] ==
               image.at(index[sample.column] - '0', index[sample.row] - '0');
    });
}

TEST_CASE("15. texels are filtered in linear light", "[texture]") {
    Image image{{2, 1}, Buffer<Rgba8>(2)};
    image.pixels[1] = {255, 255, 255};
    const Size size{5, 1};
    const Scene scene =
        textured(rectangle({0, 0}, corner_of(5, 1), size), image, {Wrap::clamp, Wrap::clamp});
    const Image seen = render_everywhere(scene, flat_camera(), options_for(size)).color;
    // The second texel weighs 0, 0.1, 0.5, 0.9 and 1.
    const std::array<int, 5> codes{0, 89, 188, 243, 255};
    require_at_every_sample(options_for(size), [&](const Sample& at) {
        return seen.pixels[at.index].g == codes[at.index];
    });
}

TEST_CASE("15. mip levels switch at the predicted scales", "[texture]") {
    const MipFilter mip = GENERATE(MipFilter::none, MipFilter::nearest, MipFilter::linear);
    const int axis = GENERATE(0, 1);
    const std::vector<double> levels{-2, 0, 0.45, 0.55, 1, 1.45, 1.55, 2, 2.45, 2.55, 3, 9};
    const Size size{static_cast<int>(levels.size()), 1};
    Mesh strip;
    for (int column = 0; column < size.width; ++column) {
        const Mesh cell = rectangle(corner_of(column, 0), corner_of(column + 1, 1), size);
        // The other axis is minified a quarter as much, and must not count.
        std::array<double, 2> texels{std::exp2(levels[column]), std::exp2(levels[column])};
        texels[axis] /= 4;
        for (const std::uint32_t corner : cell.indices) {
            strip.positions.push_back(cell.positions[corner]);
            const auto [u, v] = cell.uvs[0][corner];
            strip.uvs[0].push_back({static_cast<float>((u * texels[0] + 0.3) / kStripesSize.width),
                                    static_cast<float>(v * texels[1] / kStripesSize.height)});
        }
    }
    const Scene scene = textured(
        strip, stripes(), {.magnify = Filter::nearest, .minify = Filter::nearest, .mip = mip});
    const Image seen = render_everywhere(scene, flat_camera(), options_for(size)).color;
    require_at_every_sample(options_for(size), [&](const Sample& sample) {
        double level = std::clamp(levels[sample.index], 0.0, mip == MipFilter::none ? 0.0 : 3.0);
        if (mip == MipFilter::nearest) level = std::round(level);
        return std::abs(level_shown(seen.pixels[sample.index]) - level) < kLevelTolerance;
    });
}

TEST_CASE("15. the mip level on a tilted floor matches numerical derivatives", "[texture]") {
    const std::vector<oracle::Face> floor{
        {{{{-90, 0, 60}, {90, 0, 60}, {0, 0, -120}}}, {{{0, 0}, {30, 10}, {-5, 40}}}}};
    const oracle::Viewer viewer{{0, 2, 0}, {1, 0, -2}, {0.4, 1, 0}, 56, 48, 60};
    const Scene scene = textured(mesh_of(floor), stripes(),
                                 {.magnify = Filter::nearest, .minify = Filter::nearest});
    const RenderOptions options = options_for({viewer.width, viewer.height});
    const Image seen = render_everywhere(scene, camera_of(viewer), options).color;
    std::array<int, 4> pixels_at_level{};
    require_at_every_sample(options, [&](const Sample& sample) {
        constexpr double kStep = 1e-4;
        const auto hit = [&](double dx, double dy) {
            return oracle::cast(viewer.ray_through(sample.x() + dx, sample.y() + dy), floor);
        };
        const auto here = hit(0, 0), right = hit(kStep, 0), below = hit(0, kStep);
        if (!here || !right || !below) return true;
        const auto texels_to = [&](const oracle::Hit& there) {
            const oracle::Vector change = (there.attribute - here->attribute) * (1 / kStep);
            return std::hypot(change.x * kStripesSize.width, change.y * kStripesSize.height);
        };
        const double level =
            std::clamp(std::log2(std::max(texels_to(*right), texels_to(*below))), 0.0, 3.0);
        ++pixels_at_level[static_cast<int>(level)];
        return std::abs(level_shown(seen.pixels[sample.index]) - level) < kLevelTolerance;
    });
    CHECK(std::ranges::min(pixels_at_level) > 20);
}

}  // namespace
}  // namespace rastrum::testing
