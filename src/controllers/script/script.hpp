// A controller whose rules are a Lua script.
#pragma once

#include <functional>
#include <memory>

#include "model/rules.hpp"

namespace locosim::script {

/// `path` is empty for a built-in. Throws Error, naming the line.
std::unique_ptr<Controller> load(const std::string& name, const std::string& path, std::string source);
void sendOutputTo(std::function<void(const std::string&)> sink);

}  // namespace locosim::script
