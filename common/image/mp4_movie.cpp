#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <span>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <rastrum/error.hpp>

#include "common/image/encoders.hpp"
#include "common/image/movie.hpp"
#include "common/support/temporary_file.hpp"
#include "common/support/whole_file.hpp"

namespace rastrum {
namespace {

/// Players want 4:2:0 with even sides, and guess at colours that are not marked.
std::vector<std::string> ffmpeg_arguments(const MovieFile& file, const std::string& draft) {
    const auto [width, height] = file.size;
    const std::string filters = fmt::format(
        "pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,"
        "scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_inp+bitexact",
        width % 2, height % 2);
    // clang-format off
    return {"ffmpeg", "-v", "error", "-xerror", "-y",
            "-f", "rawvideo", "-pix_fmt", "rgba", "-s", fmt::format("{}x{}", width, height),
            "-framerate", fmt::format("{}", file.frames_per_second), "-i", "-",
            "-vf", filters, "-pix_fmt", "yuv420p", "-crf", "18",
            "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
            "-threads", "4",  // The encoder's bytes depend on their number.
            "-movflags", "+faststart", "-f", "mp4", "file:" + draft};
    // clang-format on
}

/// Feeds ffmpeg through a socket, where a write to one that has stopped raises no signal.
class Mp4Movie : public Movie {
public:
    explicit Mp4Movie(const MovieFile& file) : path_(file.path), output_(file.path) {
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw_write_error(path_);
        socket_ = ends[0];
        const int failure = spawn(ffmpeg_arguments(file, output_.draft_path()), ends[1]);
        ::close(ends[1]);
        if (failure == 0) return;
        ::close(socket_);
        throw OutputError(fmt::format("{}: an MP4 needs ffmpeg on the path: {}", path_.string(),
                                      std::generic_category().message(failure)));
    }

    ~Mp4Movie() override {
        if (process_ == 0) return;
        ::kill(process_, SIGKILL);
        wait();
    }

    void add(const Image& picture) override {
        if (!is_opaque(picture)) {
            throw InputError("MP4 cannot hold a transparent picture; use .gif or numbered images");
        }
        std::span<const std::byte> bytes = std::as_bytes(std::span(picture.pixels));
        while (!bytes.empty()) {
            const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (sent >= 0) {
                bytes = bytes.subspan(sent);
            } else if (errno != EINTR) {
                wait();
                fail();
            }
        }
    }

    void finish() override {
        if (!wait()) fail();
        output_.commit();
    }

private:
    int spawn(std::vector<std::string> arguments, int input) {
        std::vector<char*> pointers(arguments.size() + 1);
        std::ranges::transform(arguments, pointers.begin(), [](auto& text) { return text.data(); });
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
        for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
            posix_spawn_file_actions_adddup2(&actions, ::fileno(messages_.get()), stream);
        const int failure =
            ::posix_spawnp(&process_, pointers[0], &actions, nullptr, pointers.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        return failure;
    }

    /// Whether it ended well. ffmpeg reports some failures to write and still exits with 0.
    bool wait() {
        if (process_ == 0) return false;
        ::close(std::exchange(socket_, -1));
        int status = 0;
        while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
        process_ = 0;
        return status == 0 && first_message().empty();
    }

    std::string first_message() const {
        std::array<char, 400> line{};
        if (std::fseek(messages_.get(), 0, SEEK_SET) != 0 ||
            std::fgets(line.data(), line.size(), messages_.get()) == nullptr)
            return {};
        const std::string_view text = line.data();
        return std::string(text.substr(0, text.find('\n')));
    }

    [[noreturn]] void fail() const {
        const std::string message = first_message();
        throw OutputError(fmt::format("{}: ffmpeg failed: {}", path_.string(),
                                      message.empty() ? "it stopped with no message" : message));
    }

    std::filesystem::path path_;
    WholeFile output_;
    TemporaryFile messages_ = make_temporary_file();
    int socket_ = -1;
    pid_t process_ = 0;
};

}  // namespace

std::unique_ptr<Movie> start_mp4(const MovieFile& file) {
    constexpr int kLongestSide = 16384;  // That of x264.
    if (std::max(file.size.width, file.size.height) > kLongestSide) {
        throw InputError(fmt::format("a side of an MP4 is at most {} pixels", kLongestSide));
    }
    return std::make_unique<Mp4Movie>(file);
}

}  // namespace rastrum
