/// The C++ twins of the sweep's scripts: ten frames of one front, each saved as a JPEG.

#include <cmath>
#include <functional>
#include <iostream>
#include <span>
#include <string>

#include <rastrum/rastrum.hpp>

namespace {

using namespace rastrum;

Vec3 spot(int index, int count) {
    const auto side = static_cast<int>(std::ceil(std::sqrt(count)));
    const int row = index / side;
    return {1.0 * (index % side), std::sin(index), 1.0 * row};
}

void play(const Scene& scene, Size size, const std::function<void(double)>& pose) {
    Renderer renderer;
    Camera camera;
    for (int frame = 0; frame < 10; ++frame) {
        pose(frame / 30.0);
        if (frame == 0) camera = auto_camera(scene, size);
        save(renderer.render(scene, camera, {.size = size}), std::to_string(frame) + ".jpg");
    }
}

void move_one_node(int count, Size size) {
    Scene scene;
    SceneGraph graph(scene);
    const MeshId ball = scene.add_mesh(shapes::sphere(0.4, 8));
    const MaterialId paint = scene.add_material({});
    Part last = graph.root();
    for (int index = 1; index <= count; ++index) {
        last = graph.shape(ball, paint).set_position(spot(index, count));
        graph.root().add(last);
    }
    play(scene, size, [&](double time) { last.set_position({0, time, 0}); });
}

void draw_boxes(int count, Size size) {
    Scene scene;
    Drawing drawing(scene);
    const MeshId box = scene.add_mesh(shapes::box({0.6, 0.6, 0.6}));
    drawing.mark();
    play(scene, size, [&](double time) {
        drawing.rewind();
        for (int index = 1; index <= count; ++index) {
            const auto scope = drawing.model_view.scoped();
            drawing.model_view.translate(spot(index, count));
            drawing.model_view.rotate_y(radians(time));
            drawing.draw(box);
        }
        drawing.finish();
    });
}

}  // namespace

int main(int count, char** values) try {
    const std::span arguments(values, count);
    if (arguments.size() != 5)
        throw InputError("usage: fronts_bench nodes|draws COUNT WIDTH HEIGHT");
    const auto front = arguments[1] == std::string("nodes") ? move_one_node : draw_boxes;
    front(std::stoi(arguments[2]), {std::stoi(arguments[3]), std::stoi(arguments[4])});
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
