#include "bench/run/contender.hpp"

#include <charconv>
#include <filesystem>
#include <ranges>

#include <dlfcn.h>
#include <fmt/core.h>

#include <rastrum/error.hpp>

#include "bench/opengl/peer.hpp"

namespace rastrum::bench {
namespace {

class OwnContender final : public Contender {
public:
    OwnContender(const RendererOptions& renderer, const Scene& scene, const RenderOptions& options)
        : renderer_(renderer),
          scene_(scene),
          options_(options),
          threads_(thread_count(renderer.threads)) {
        renderer_.prepare(scene, options);
    }

    std::vector<Frame> draw_views(std::span<const Camera> cameras) override {
        return renderer_.render_views(scene_, cameras, options_);
    }
    int threads() const override { return threads_; }
    std::string description() const override { return std::string(name_of(renderer_.backend())); }

private:
    Renderer renderer_;
    const Scene& scene_;
    RenderOptions options_;
    int threads_;
};

RendererOptions options_named(const std::string& name, RendererOptions options) {
    const std::size_t slash = std::min(name.find('/'), name.size());
    options.backend = parse_backend(name.substr(0, slash));
    if (options.backend == BackendKind::cuda_emulated) {
        throw InputError("cuda-emulated is never timed: its speed says nothing of a GPU");
    }
    for (const auto part : std::views::split(std::string_view(name).substr(slash), '/')) {
        const std::string_view word(part.begin(), part.end());
        if (word == "graphs") {
            options.tuning.graphs = true;
        } else if (word == "host-composing") {
            options.tuning.gpu_composes_from = UINT32_MAX;
        } else if (word == "no-occlusion") {
            options.tuning.occlusion_culling = false;
        } else if (word.find_first_not_of("0123456789") != std::string_view::npos) {
            options.simd = parse_simd(word);
        } else if (!word.empty() &&
                   std::from_chars(word.begin(), word.end(), options.threads).ec != std::errc{}) {
            throw InputError(fmt::format("{} is not a number of threads", word));
        }
    }
    return options;
}

std::filesystem::path peer_module() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() /
           "../lib/rastrum_peers.so";
}

}  // namespace

bool is_peer(const std::string& name) { return name == "llvmpipe" || name == "opengl"; }
bool peers_are_built() { return std::filesystem::exists(peer_module()); }

void check_contender_name(const std::string& name) {
    if (!is_peer(name)) options_named(name, {});
}

std::unique_ptr<Contender> make_contender(const std::string& name, RendererOptions renderer,
                                          const Scene& scene, const RenderOptions& options) {
    if (!is_peer(name))
        return std::make_unique<OwnContender>(options_named(name, renderer), scene, options);
    void* module = dlopen(peer_module().c_str(), RTLD_NOW);
    if (module == nullptr) {
        throw BackendError(
            fmt::format("{} cannot run: it needs rastrum_peers.so and EGL ({})", name, dlerror()));
    }
    const auto make =
        reinterpret_cast<decltype(&rastrum_make_peer)>(dlsym(module, "rastrum_make_peer"));
    return std::unique_ptr<Contender>(
        make(name == "llvmpipe" ? PeerDevice::software : PeerDevice::card, scene, options));
}

}  // namespace rastrum::bench
