#pragma once

#include <mutex>
#include <set>
#include <unordered_map>

#include "cli/jobs/plan.hpp"

namespace rastrum::cli {

/// Keeps two results from being written to one file, and any from replacing a file that is read.
/// Its methods throw InputError, and may be called from several threads.
class OutputGuard {
public:
    OutputGuard(const Request& request, std::span<const Input> inputs);

    /// Takes the plan's names for these frames, in every shard.
    void claim(const Plan& plan, int first, int end);
    /// For a name that no pattern of the request gave.
    void claim(const std::string& output, const Input& input);

    /// Refuses a complete plan that would replace a texture of its scene or of another input.
    void check_textures(const Plan& plan, const Scene& scene);

private:
    using FileId = std::pair<std::uint64_t, std::uint64_t>;

    static std::optional<FileId> id_of(const std::string& path);
    static void add_textures(const Scene& scene, std::set<FileId>& files);
    bool lies_among_inputs(const std::string& output) const;
    const std::set<FileId>& textures_of_all();

    const Request& request_;
    std::span<const Input> inputs_;
    std::set<FileId> read_files_, input_folders_;

    std::mutex mutex_;
    /// By the hash of a real path, which keeps the names of a long sequence small.
    std::unordered_map<std::size_t, const Input*> owners_;
    std::optional<std::set<FileId>> textures_of_all_;
};

}  // namespace rastrum::cli
