// The one file that knows what controllers there are.
#include "controllers/platformer/platformer.hpp"

namespace locosim {

const Controller& defaultController() { return platformer::controller(); }

}  // namespace locosim
