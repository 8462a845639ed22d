/// The stages that give a covered sample its colour.

#include <cmath>
#include <vector>

#include "common/prepare/frame_view.hpp"
#include "common/prepare/mip_chain.hpp"
#include "common/stages/resolve-inl.hpp"
#include "common/stages/shade-inl.hpp"
#include "tests/support/catch.hpp"

namespace rastrum {
namespace {

TEST_CASE("the elementary functions are as exact as they claim", "[arithmetic]") {
    double log_error = 0, exp_error = 0;
    for (int step = -4000; step <= 4000; ++step) {
        const float exponent = static_cast<float>(step) / 400, x = std::exp2(exponent);
        log_error = std::max(log_error, std::abs(log2(x) - std::log2(double{x})));
        exp_error = std::max(exp_error, std::abs(exp2(exponent) / std::exp2(double{exponent}) - 1));
    }
    CHECK(log_error < 8e-6);
    CHECK(exp_error < 3.1e-6);
    CHECK(std::array{log2(0.25F), exp2(3.0F), pow(0.0F, 0.0F), pow(1.0F, 500.0F)} ==
          std::array{-2.0F, 8.0F, 1.0F, 1.0F});
}

TEST_CASE("interpolation is correct in perspective", "[interpolate]") {
    const auto at = [](float x) {
        const Ndc<float> ndc{x, 0};
        using Corner = RelativeCorner<float>;
        const std::array corners{relative_to(ndc, Corner{-1, 0, 1}),
                                 relative_to(ndc, Corner{3, 0, 3}),
                                 relative_to(ndc, Corner{0, 2, 2})};
        Barycentrics<float> result{};
        find_weights(corners, result);
        find_derivatives(view_of_image({100, 100}, 1), corners, result);
        return result;
    };
    // Halfway across the screen is a quarter of the way to an end three times as far.
    CHECK(at(0).value.second == Approx(0.25));
    CHECK(at(0).value.third == 0);
    CHECK(at(0).counter_clockwise);
    // The weight is (1 + x) / (4 - 2x), and a pixel is 0.02 wide.
    CHECK(at(0).per_x.second == Approx(0.02 * 6 / 16));
    CHECK(at(1.5F).value.second == Approx(1));
    CHECK(interpolate(at(0.3F).value, gradient_of(0.7F, 0.7F, 0.7F)) == 0.7F);
}

float red_at(const MipChain& chain, const Sampler& sampler, float u, float texels_per_pixel) {
    const TexCoord<float> at{{u, texels_per_pixel / to_float(chain.record.width), 0}, {0.5F, 0, 0}};
    return sample_texture(chain.record, sampler, at).x;
}

Image row_of_reds(const std::vector<std::uint8_t>& codes) {
    Image image{{static_cast<int>(codes.size()), 1}, Buffer<Rgba8>(codes.size())};
    for (std::size_t index = 0; index < codes.size(); ++index) image.pixels[index].r = codes[index];
    return image;
}

TEST_CASE("textures are filtered in linear light, and wrap as their sampler says", "[texture]") {
    const Image image = row_of_reds({0, 255});
    const MipChain repeating = build_mip_chain(image, {}),
                   clamped = build_mip_chain(image, {.repeats_u = false});
    const auto about = [](double value) { return Approx(value).margin(1e-4); };
    CHECK(red_at(repeating, {}, 0.25F, 1) == 0);
    CHECK(red_at(repeating, {}, 0.75F, 1) == 1);
    CHECK(red_at(repeating, {}, 0.375F, 1) == about(0.25));
    CHECK(red_at(repeating, {}, -3, 1) == about(0.5));
    CHECK(red_at(repeating, {.magnify = Filter::nearest}, 0.49F, 1) == 0);
    CHECK(red_at(clamped, {.wrap_u = Wrap::clamp}, 7, 1) == 1);
    CHECK(red_at(clamped, {.wrap_u = Wrap::mirror}, 1.625F, 1) == about(0.25));
    CHECK(red_at(repeating, {}, 0.25F, std::sqrt(2.0F)) == about(0.25));
    CHECK(red_at(repeating, {.mip = MipFilter::none}, 0.25F, 50) == 0);
    CHECK(red_at(repeating, {}, NAN, INFINITY) == about(0.5));
}

TEST_CASE("every texel format gives back every code", "[texture]") {
    const MipFormat format{.encoding = GENERATE(Encoding::srgb, Encoding::linear),
                           .has_alpha = GENERATE(true, false)};
    for (int code = 0; code < 256; ++code) {
        const auto byte = static_cast<std::uint8_t>(code);
        const Image image{{1, 1}, Buffer<Rgba8>(1)};
        image.pixels[0] = {byte, static_cast<std::uint8_t>(255 - code),
                           static_cast<std::uint8_t>(code * 7), 255};
        const auto color =
            sample_texture(build_mip_chain(image, format).record, {}, TexCoord<float>{});
        REQUIRE(std::bit_cast<Rgba8>(
                    encode(View{.background = {0, 0, 0, 1}, .encoding = format.encoding}, color)) ==
                image.pixels[0]);
        REQUIRE(color.w == 1);
    }
}

TEST_CASE("the mip of an odd side loses no texel", "[texture]") {
    const MipChain chain = build_mip_chain(row_of_reds({0, 0, 0, 0, 255}), {});
    CHECK(red_at(chain, {}, 0.75F, 2) == Approx(0.4).margin(1e-4));
    CHECK(red_at(chain, {}, 0.5F, 99) == Approx(0.2).margin(1e-4));
}

TEST_CASE("shading adds Lambert's term and a highlight", "[shade]") {
    const auto shaded = [&](Reflectance reflectance, float normal_z) {
        const auto angles = angles_to<float>(
            {0.6F, 0, 0.8F}, viewing_of<float>({0, 0, normal_z}, {0, 0, 3}), reflectance);
        return phong_color<float>(angles, {0.5F, 0, 0}, {0.25F, 0, 0}, 4).x;
    };
    // N.H squared is (1 + 0.8) / 2, and R.V is 0.8.
    CHECK(shaded(Reflectance::blinn_phong, 1) == Approx(0.4 + 0.25 * 0.81));
    CHECK(shaded(Reflectance::phong, 1) == Approx(0.4 + 0.25 * 0.4096));
    CHECK(shaded(Reflectance::blinn_phong, -1) == 0);
}

TEST_CASE("the plain shadings use the headlight or nothing", "[shade]") {
    const auto shaded = [&](Shading shading) {
        std::array surfaces{Surface<float>{.normal = {0, 0, 2}, .base_color = {0.5F, 0, 0, 0.3F}}};
        Vector4<float> color{};
        shade_plainly({View{.toward_eye = {{{}, {}, {0, 0, 1}}}, .shading = shading}}, surfaces, 1,
                      &color);
        CHECK(color.w == 1);
        return color.x;
    };
    CHECK(shaded(Shading::unlit) == 0.5F);
    CHECK(shaded(Shading::phong) == Approx(0.5 + 0.85 * 0.2));
}

TEST_CASE("resolve shades each primitive once, where the rules say", "[resolve]") {
    const View view = view_of_image({1, 1}, 4);
    std::vector<std::array<int, 3>> calls;
    const auto shade = [&](PrimitiveId id, Subpixel<int> at) {
        calls.push_back({static_cast<int>(id), at.x, at.y});
        return Vector4<float>{id == 1 ? 1.0F : 0.5F, 0, 0, 1};
    };
    const std::array<Key, 4> mixed{0, 1, 2, 1}, whole{2, 2, 2, 2};
    CHECK(resolve_pixel(view, 0, 0, mixed.data(), {}, {}, shade).x == 0.625F);
    CHECK(resolve_pixel(view, 0, 0, whole.data(), {}, {}, shade).x == 0.5F);
    CHECK(calls == std::vector<std::array<int, 3>>{{1, 224, 96}, {2, 32, 160}, {2, 128, 128}});
}

TEST_CASE("resolve blends far to near, whatever order fragments come in", "[resolve]") {
    const int samples = GENERATE(1, 2, 4, 8);
    const std::array<Key, 8> keys{};
    std::vector<BlendedFragment> fragments{
        {make_key(0.9F, 1), 0}, {make_key(0.1F, 3), 0}, {make_key(0.5F, 2), 0}};
    const auto shade = [](PrimitiveId id, Subpixel<int>) {
        return Vector4<float>{id == 1 ? 1.0F : 0, id == 2 ? 1.0F : 0, id == 3 ? 1.0F : 0, 0.5F};
    };
    const auto sum =
        resolve_pixel(view_of_image({1, 1}, samples), 0, 0, keys.data(), fragments, {}, shade) *
        to_float(samples);
    CHECK(std::array{sum.x, sum.y, sum.z, sum.w} == std::array{0.5F, 0.25F, 0.125F, 0.875F});
}

TEST_CASE("short and long lists of fragments are sorted", "[resolve]") {
    std::vector<BlendedFragment> fragments(GENERATE(0, 1, 7, 48, 49, 500));
    for (Key key = 0; BlendedFragment& fragment : fragments)
        fragment.key = key = (key * 37 + 11) % 211;
    std::vector<BlendedFragment> expected = fragments;
    std::ranges::sort(expected, {}, &BlendedFragment::key);
    sort_far_to_near(std::span(fragments));
    CHECK(
        std::ranges::equal(fragments, expected, {}, &BlendedFragment::key, &BlendedFragment::key));
}

TEST_CASE("encoding round-trips every code, and follows the sRGB curve", "[encode]") {
    for (int code = 0; code < 256; ++code) {
        REQUIRE(encode_channel(static_cast<float>(linear_from_srgb(code / 255.0)),
                               Encoding::srgb) == code);
    }
    double error = 0;
    for (int step = 0; step <= 20000; ++step) {
        const float linear = static_cast<float>(step) / 20000;
        error = std::max(error, std::abs(srgb_code(linear) - 255 * srgb_from_linear(linear)));
    }
    CHECK(error < 0.04);
    CHECK(encode_channel(NAN, Encoding::srgb) == 0);
    CHECK(encode_channel(7.0F, Encoding::srgb) == 255);
    CHECK(encode_channel(0.5F, Encoding::linear) == 128);
}

TEST_CASE("encoding gives straight alpha", "[encode]") {
    const auto pixel = [](Vector4<float> color) {
        return std::bit_cast<Rgba8>(encode(View{}, color));
    };
    CHECK(pixel({0.25F, 0.125F, 0, 0.25F}) == Rgba8{255, 188, 0, 64});
    CHECK(pixel({0, 0, 0, 0}) == kTransparent);
}

}  // namespace
}  // namespace rastrum
