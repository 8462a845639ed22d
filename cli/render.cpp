#include <tbb/global_control.h>

#include "cli/jobs/batch.hpp"
#include "cli/options.hpp"
#include "cli/shot.hpp"

namespace rastrum::cli {
namespace {

int parse_frame_count(Text text) {
    return number_where<int>(text, fmt::format("1 to {} frames", kMostFrames),
                             [](int count) { return count >= 1 && count <= kMostFrames; });
}

Shard parse_shard(Text text) {
    const std::size_t slash = text.find('/');
    const auto first = to_number<std::uint64_t>(text.substr(0, slash));
    const auto step = to_number<std::uint64_t>(text.substr(slash + 1));
    if (!first || !step || *first >= *step) expected("K/N, with K from 0 to N - 1", text);
    return {*first, *step};
}

void add_output_options(CLI::App& command, Request& request) {
    const Group group{command, "Outputs, in whose names {model} and {frame:04} expand"};
    OutputPatterns& patterns = request.patterns;
    group.add("-o,--output", "FILE",
              "A .png, .jpg, .webp, .exr, .gif or .mp4, or - for PNG on standard output "
              "[the script's, else {model}.png]",
              into(patterns.image));
    group.add("--depth", "FILE", "Distances along the view axis: .npy, .exr or a 16-bit .png",
              into(patterns.depth));
    group.add("--normals", "FILE", "Unit normals in world space, likewise", into(patterns.normals));
    group.add("--ids", "FILE", "Instance numbers, likewise", into(patterns.ids));
    group.add("--depth-scale", "N", "A depth PNG's steps in one unit [1000]",
              into(request.depth_scale, parse_limit<double>));
    group.add("--legend", "FILE", "A .json of the node path for each id", into(patterns.legend));
    group.add("--write-nerf", "FILE", "The poses, as a NeRF transforms.json", into(patterns.nerf));
    group.add("--write-opencv", "FILE", "The poses, as a .json of OpenCV's K, R and t",
              into(patterns.opencv));
}

void add_job_options(CLI::App& command, Request& request) {
    const Group group{command, "Sequences and batches"};
    SequenceSettings& sequence = request.sequence;
    group.add("--turntable", "N", "N views round the up axis",
              into(sequence.turntable, parse_frame_count));
    group.add("--frames", "N", "Play the animation for N frames, from --time on",
              into(sequence.frames, parse_frame_count));
    group.add("--fps", "N", "Frames a second; alone, plays the whole animation [30]",
              into(sequence.frames_per_second, parse_limit<double>));
    group
        .add("--cameras", "FILE", "A .json of poses, in NeRF's or OpenCV's form",
             into(sequence.cameras_file))
        ->excludes("--turntable", "--camera", "--eye", "--target", "--up", "--azimuth",
                   "--elevation", "--fov", "--ortho", "--intrinsics");
    group.add("--shard", "K/N", "Every Nth job, starting at K, from 0",
              into(request.shard, parse_shard));
    group.add_flag("--skip-existing", "Write only the files that are not there yet",
                   request.skips_existing);
}

void read_cameras(SequenceSettings& sequence, const Settings& settings) {
    LoadOptions options = settings.scene.load;
    options.size = settings.render.size;
    sequence.cameras = load_cameras(sequence.cameras_file, options);
    for (CameraPose& pose : sequence.cameras) {
        pose.size = settings.render.size.value_or(pose.size);
        set_range(pose.camera.lens, settings.camera.range);
    }
    if (sequence.frames > std::ssize(sequence.cameras)) {
        throw InputError(fmt::format("{}: --frames is {}, but the file has {} poses",
                                     sequence.cameras_file, *sequence.frames,
                                     sequence.cameras.size()));
    }
}

}  // namespace

Action define_render(CLI::App& command) {
    const auto request = std::make_shared<Request>();
    command.add_option("INPUT", request->inputs, "Models, scene scripts, or folders of them")
        ->required()
        ->take_all()
        ->type_name("");
    add_output_options(command, *request);
    add_shared_options(command, request->settings);
    Group{command, "Machine"}.add("--backend", "NAME",
                                  "auto, reference, cpu, cuda or cuda-emulated [auto]",
                                  into(request->settings.renderer.backend, parse_backend));
    add_job_options(command, *request);
    return [request, &command] {
        if (command.count("--cameras") > 0) read_cameras(request->sequence, request->settings);
        // Encoders run outside the renderer's arena.
        const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                        thread_count(request->settings.renderer.threads));
        return render_all(*request);
    };
}

}  // namespace rastrum::cli
