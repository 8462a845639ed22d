#include <rastrum/rastrum.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/loading.hpp"
#include "tests/support/scratch_folder.hpp"

namespace rastrum::testing {
namespace {

void check_same(const Matrix4& a, const Matrix4& b) {
    for (int index = 0; index < 16; ++index)
        CHECK(a.values[index] == Approx(b.values[index]).margin(1e-12));
}

void check_same(const Intrinsics& a, const Intrinsics& b) {
    CHECK(near({a.fx, a.fy, 0}, {b.fx, b.fy, 0}, 1e-9));
    CHECK(near({a.cx, a.cy, 0}, {b.cx, b.cy, 0}, 1e-9));
}

Intrinsics intrinsics_in(const CameraPose& pose) {
    return intrinsics_of(std::get<Perspective>(pose.camera.lens), pose.size);
}

TEST_CASE_METHOD(ScratchFolder, "every spelling of one camera reads the same", "[dataset]") {
    // It stands at (4, 0, 0) and looks at the origin, with +Y down.
    const std::string text = GENERATE(
        as<std::string>(),
        R"({"camera_angle_x": 1.5707963267948966, "frames": [{"transform_matrix":
            [[0, 0, 1, 4], [0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1]]}]})",
        R"({"fl_x": 9, "w": 80.0, "h": 60, "frames": [{"fl_x": 40, "cx": 40, "cy": 30,
            "transform_matrix": [[0, 0, 2, 4], [0, -2, 0, 0], [2, 0, 0, 0]]}]})",
        R"({"K": [[40, 0, 39.5], [0, 40, 29.5], [0, 0, 1]], "cameras":
            [{"R": [[0, 0, 1], [0, 1, 0], [-1, 0, 0]], "t": [0, 0, 4]}]})",
        R"([{"fx": 40, "cx": 39.5, "rvec": [0, 1.5707963267948966, 0], "tvec": [[0], [0], [4]]}])",
        R"([{"camera_matrix": {"rows": 3, "data": [40, 0, 39.5, 0, 40, 29.5, 0, 0, 1]},
             "extrinsics": [0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 4], "dist": [0, 0, 0, 0]}])");
    CAPTURE(text);
    const auto poses = load_cameras(write("c.json", text), {.strict = true, .size = Size{80, 60}});
    REQUIRE(poses.size() == 1);
    CHECK(poses[0].size == Size{80, 60});
    check_same(poses[0].camera.view_from_world, look_at({4, 0, 0}, {}, {0, -1, 0}));
    check_same(intrinsics_in(poses[0]), {40, 40, 39.5, 29.5});
}

TEST_CASE_METHOD(ScratchFolder, "saved poses read back, with names as text", "[dataset]") {
    const Matrix4 view = look_at({1, 2, 3}, {0.5, 0, 0}, {0, 1, 0});
    const std::vector<CameraPose> poses{
        {{view, lens_from_intrinsics({50, 60, 10, 20}, {64, 48})}, {64, 48}, "a\"},\n\\.png"},
        {{view, Orthographic{3, {1, 7}}}, {8, 9}, "\xff", "d.npy"}};
    save_cameras(poses, *this / "c.json", GENERATE(CameraFormat::nerf, CameraFormat::opencv));
    const auto loaded = load_cameras(*this / "c.json");
    REQUIRE(loaded.size() == 2);
    check_same(loaded[0].camera.view_from_world, view);
    check_same(intrinsics_in(loaded[0]), {50, 60, 10, 20});
    CHECK(loaded[0].file_path == poses[0].file_path);
    CHECK(loaded[1].depth_file_path == "d.npy");
    CHECK(loaded[1].size == Size{8, 9});
    CHECK(std::get<Orthographic>(loaded[1].camera.lens).height == 3);
    CHECK(std::get<Orthographic>(loaded[1].camera.lens).range.far == 7);
}

TEST_CASE_METHOD(ScratchFolder, "a malformed camera names its frame and field", "[dataset]") {
    const auto [frame, message] = GENERATE(table<std::string, std::string>({
        {R"(7)", "expected an object, not number"},
        {R"({})", "no pose"},
        {R"({"rvec": [0, 0, 0]})", "t: the field is missing"},
        {R"({"rvec": [0, "x", 0], "t": [0, 0, 0]})", "rvec: expected a number, not string"},
        {R"({"R": [2, 0, 0, 0, 1, 0, 0, 0, 1], "t": [0, 0, 0]})", "R: this is not a rotation"},
        {R"({"R": [-1, 0, 0, 0, 1, 0, 0, 0, 1], "t": [0, 0, 0]})", "R: this is a mirror image"},
        {R"({"transform_matrix": [[1, 0], [0, 1]]})", "transform_matrix: expected 4x4 numbers"},
        {R"({"transform_matrix": [[1, 0], [0]]})", "transform_matrix: the rows differ"},
        {R"({"transform_matrix": [0,0,0,0, 0,0,0,0, 0,0,0,0]})", "transform_matrix: this is not"},
        {R"({"w2c": [1,0,0,0, 0,1,0,0, 0,0,1,0, 1,2,3,1]})", "w2c: the last row must be"},
        {R"({POSE, "fx": -1})", "fx: expected a number above 0"},
        {R"({POSE, "camera_angle_y": 40})", "camera_angle_y: expected radians"},
        {R"({POSE, "K": [1, 2, 3, 0, 1, 0, 0, 0, 1]})", "K: expected [[fx, 0, cx]"},
        {R"({POSE, "w": 1e9, "h": 1})", "w: expected a whole 1 to 32768"},
        {R"({POSE, "w": 8})", "height: the field is missing"},
        {R"({POSE, "camera_model": "OPENCV_FISHEYE"})", "camera_model: OPENCV_FISHEYE is not"},
        {R"({POSE, "k1": 0.1})", "k1: lens distortion is not drawn"},
    }));
    const auto file = write("c.json", replaced(R"({"fx": 9, "frames": [{POSE}, )" + frame + "]}",
                                               "POSE", R"("rvec": [0, 0, 0], "t": [0, 0, 1])"));
    CHECK_CONTAINS(input_error_of([&] { load_cameras(file, {.strict = true}); }),
                   "c.json: frame 1: " + message);
}

TEST_CASE_METHOD(ScratchFolder, "a file that is no list of cameras is refused", "[dataset]") {
    const std::string text =
        GENERATE(as<std::string>(), "", "{", "[]", R"({"frames": 3})", "[1e999]",
                 std::string(200'000, '[') + std::string(200'000, ']'));
    CHECK_CONTAINS(input_error_of([&] { load_cameras(write("c.json", text)); }), "c.json: ");
}

TEST_CASE_METHOD(ScratchFolder, "the legend names each instance by its own path", "[dataset]") {
    Scene scene;
    const Drawable box{scene.add_mesh(shapes::box({1, 1, 1})), scene.add_material({.name = "oak"})};
    const NodeId wheel = scene.add_node("\"wheel\""), car = scene.add_node("car"),
                 bare = scene.add_node();
    for (const NodeId node : {Scene::root(), wheel, car}) scene.add_drawable(node, box);
    for (const NodeId child : {wheel, scene.add_node("empty"), wheel}) scene.add_child(car, child);
    scene.add_child(bare, wheel);
    for (const NodeId child : {car, bare}) scene.add_child(Scene::root(), child);

    std::string paths;
    for (const LegendEntry& entry : id_legend(scene)) paths += entry.path + ' ';
    CHECK(paths == R"(/ /car /car/"wheel" /car/"wheel"[1] /#3/"wheel" )");
    save_legend(id_legend(scene), *this / "l.json");
    CHECK_CONTAINS(read("l.json"), R"("3": {"path":"/car/\"wheel\"","node":1,)");

    NodeId top = car;
    for (int level = 0; level < 40; ++level) {
        const NodeId below = std::exchange(top, scene.add_node());
        for (int copy = 0; copy < 2; ++copy) scene.add_child(top, below);
    }
    scene.add_child(Scene::root(), top);
    CHECK_CONTAINS(input_error_of([&] { id_legend(scene); }), "would take over");
}

}  // namespace
}  // namespace rastrum::testing
