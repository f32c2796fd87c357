// Reads any bytes as a Godot scene or resource, and as GDScript.
#include <cmath>

#include "checks.hpp"
#include "io/godot/resource_file.hpp"
#include "io/godot/script_file.hpp"

namespace {

using namespace locosim;
using namespace locosim::fuzz;

/// A patch replaces a value by its place, so each must be a stretch of the file.
void requireWithin(std::string_view text, std::string_view part) {
  require(part.empty() || (part.data() >= text.data() && part.data() + part.size() <= text.data() + text.size()),
          "a part lies within its file");
  for (const std::string_view number : godot::partsOfLiteral(part))
    require(!number.empty() && std::isfinite(godot::valueOfPart(number)), "a literal has finite numbers");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  accepts([&] {
    for (const godot::Section& section : godot::parseResourceFile(fileOf("").source.name(), text)) {
      requireWithin(text, section.text);
      static_cast<void>(godot::argumentOf("ExtResource", section.attribute("instance")));
      for (const godot::Property& property : section.properties) requireWithin(text, property.value);
    }
  });
  const godot::ScriptFile script("res://a.gd", text);
  require(script.code.size() == text.size(), "the code lines up with the text");
  for (const godot::Declaration& declaration : script.declarations) {
    requireWithin(script.text, declaration.initialiser);
    static_cast<void>(script.assigns(declaration.name, false));
  }
  return 0;
}
