#include <iostream>

#include <rastrum/rastrum.hpp>

/// Draws a model as the command line does by default.
int main(int count, char** arguments) try {
    if (count != 4) throw rastrum::InputError("usage: draw MODEL -o IMAGE");
    const rastrum::Scene scene = rastrum::load(arguments[1]);
    const rastrum::Size size = scene.presentation.image_size();
    save(rastrum::Renderer().render(scene, default_camera(scene, size)), arguments[3]);
} catch (const rastrum::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
