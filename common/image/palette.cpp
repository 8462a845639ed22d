#include "common/image/palette.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <new>

#include <Eigen/Core>

#include "common/support/parallel.hpp"

// Boxes are cut where that removes most squared error (Wu, "Efficient Statistical Computations for
// Optimal Color Quantization", 1991), and their means are then refined by Lloyd's method. There is
// no dithering, which would crawl from frame to frame.
namespace rastrum {
namespace {

constexpr int kRefinements = 2;

struct Tally {
    std::array<std::uint8_t, 3> color;
    std::uint8_t nearest;
    std::uint32_t count;
};

struct Moments {
    double count = 0;
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();

    void add(const Tally& tally) {
        count += tally.count;
        sum += Eigen::Vector3d(tally.color[0], tally.color[1], tally.color[2]) * tally.count;
    }
    Moments operator+(const Moments& other) const { return {count + other.count, sum + other.sum}; }
    Moments operator-(const Moments& other) const { return {count - other.count, sum - other.sum}; }
    Eigen::Vector3d mean() const { return sum / count; }
};

/// Colours, with the best plane to cut them by.
struct ColorBox {
    std::span<Tally> tallies;
    double gain = 0;
    int axis = 0, last_below = 0;

    explicit ColorBox(std::span<Tally> colors) : tallies(colors) {
        std::array<std::array<Moments, 256>, 3> slices{};
        Moments all;
        for (const Tally& tally : tallies) {
            all.add(tally);
            for (int along = 0; along < 3; ++along) slices[along][tally.color[along]].add(tally);
        }
        for (int along = 0; along < 3; ++along) {
            Moments below;
            for (int value = 0; value < 255; ++value) {
                below = below + slices[along][value];
                consider(below, all - below, along, value);
            }
        }
    }

    void consider(const Moments& below, const Moments& above, int along, int value) {
        if (below.count == 0 || above.count == 0) return;
        const double removed = (below.mean() - above.mean()).squaredNorm() * below.count *
                               above.count / (below.count + above.count);
        if (removed <= gain) return;
        gain = removed;
        axis = along;
        last_below = value;
    }
};

/// Sets each tally's `nearest` to its box, and returns the number of boxes.
std::size_t cut_into_boxes(std::span<Tally> tallies, std::size_t most) {
    std::vector<ColorBox> boxes{ColorBox(tallies)};
    while (boxes.size() < most) {
        ColorBox& box = *std::ranges::max_element(boxes, {}, &ColorBox::gain);
        if (box.gain == 0) break;
        const std::span<Tally> above = std::ranges::partition(box.tallies, [&](const Tally& tally) {
            return tally.color[box.axis] <= box.last_below;
        });
        box = ColorBox(box.tallies.first(box.tallies.size() - above.size()));
        boxes.emplace_back(above);
    }
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        for (Tally& tally : boxes[index].tallies) tally.nearest = static_cast<std::uint8_t>(index);
    }
    return boxes.size();
}

/// A colour that makes up a good part of its group, such as a background, is kept exactly.
void move_to_means(std::span<const Tally> tallies, std::vector<Rgba8>& colors) {
    constexpr double kDominantShare = 0.25;
    std::vector<Moments> groups(colors.size());
    std::vector<Tally> commonest(colors.size());
    for (const Tally& tally : tallies) {
        groups[tally.nearest].add(tally);
        if (tally.count > commonest[tally.nearest].count) commonest[tally.nearest] = tally;
    }
    for (std::size_t index = 0; index < colors.size(); ++index) {
        auto [r, g, b] = commonest[index].color;
        if (commonest[index].count < groups[index].count * kDominantShare) {
            const Eigen::Vector3<std::uint8_t> mean =
                groups[index].mean().array().round().cast<std::uint8_t>();
            r = mean.x(), g = mean.y(), b = mean.z();
        }
        if (groups[index].count > 0) colors[index] = {r, g, b};
    }
}

void find_nearest(std::span<Tally> tallies, std::span<const Rgba8> colors) {
    constexpr std::size_t kGrain = 1024;
    parallel_each(tallies.size(), kGrain, [&](std::size_t place) {
        Tally& tally = tallies[place];
        int best = std::numeric_limits<int>::max();  // A squared distance above an index.
        for (int index = 0; index < std::ssize(colors); ++index) {
            const int r = colors[index].r - tally.color[0], g = colors[index].g - tally.color[1],
                      b = colors[index].b - tally.color[2];
            best = std::min(best, (r * r + g * g + b * b) << 8 | index);
        }
        tally.nearest = static_cast<std::uint8_t>(best);
    });
}

}  // namespace

// calloc's pages cost nothing until they are touched, and pictures touch few.
Palette::Palette()
    : table_(static_cast<std::uint32_t*>(std::calloc(1 << 24, sizeof(std::uint32_t))), std::free) {
    if (!table_) throw std::bad_alloc();
}

void Palette::count(std::span<const Rgba8> pixels) {
    for (const Rgba8 pixel : pixels) {
        if (!is_visible(pixel)) continue;
        std::uint32_t& count = table_[key_of(pixel)];
        if (count == 0) seen_.push_back(pixel);
        if (count != std::numeric_limits<std::uint32_t>::max()) ++count;
    }
}

std::vector<Rgba8> Palette::choose(std::size_t most) {
    std::vector<Tally> tallies;
    tallies.reserve(seen_.size());
    for (const Rgba8 color : seen_)
        tallies.push_back({{color.r, color.g, color.b}, 0, table_[key_of(color)]});
    std::vector<Rgba8> colors(cut_into_boxes(tallies, most));
    for (int round = 0; round <= kRefinements; ++round) {
        move_to_means(tallies, colors);
        find_nearest(tallies, colors);
    }
    for (const Tally& tally : tallies)
        table_[key_of({tally.color[0], tally.color[1], tally.color[2]})] = tally.nearest;
    return colors;
}

}  // namespace rastrum
