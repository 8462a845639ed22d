#pragma once

#include <memory>
#include <string>

#include <rastrum/renderer.hpp>

namespace rastrum::bench {

/// A renderer under test, bound to one scene: one of ours, or a peer. Making it does the
/// preparing.
class Contender {
public:
    Contender() = default;
    Contender(const Contender&) = delete;
    Contender& operator=(const Contender&) = delete;
    virtual ~Contender() = default;

    /// From the walk of the hierarchy to finished pixels in host memory, which last until the next
    /// call.
    virtual std::vector<Frame> draw_views(std::span<const Camera> cameras) = 0;
    virtual int threads() const { return thread_count(0); }
    virtual std::string description() const = 0;
};

/// "llvmpipe" and "opengl" are the peers: Mesa's software OpenGL, and that of a graphics card.
bool is_peer(const std::string& name);
/// The peers are a module, which the program opens only when it needs them.
bool peers_are_built();

/// `name` is a peer, or a backend with any of "/avx2" and the like, "/THREADS", "/graphs",
/// "/no-occlusion" and "/host-composing" after it. The scene must outlive the result, and
/// `options.size` is set.
std::unique_ptr<Contender> make_contender(const std::string& name, RendererOptions renderer,
                                          const Scene& scene, const RenderOptions& options);

/// Throws InputError for a name that `make_contender` would not know.
void check_contender_name(const std::string& name);

}  // namespace rastrum::bench
