// All that the features show the outside. Each has a folder and a namespace of its own.
#pragma once

#include "command/command.hpp"
#include "io/json/writer.hpp"
#include "sim/play/frame_choice.hpp"

namespace locosim {

namespace running {
Command runCommand();
}

namespace listing {
Command listCommand(void (*describeSuite)(JsonWriter&, const Stats&));
}

namespace measuring {
Command measureCommand();
}

namespace sweeping {
Command sweepCommand();
}

namespace tuning {
Command tuneCommand();
}

namespace auditing {
Command auditCommand();
}

namespace reaching {
Command reachCommand();
}

namespace plotting {
Command plotCommand();
}

namespace regression {
Command diffCommand();
Command checkCommand();
/// Adds the JSON Schema of a suite to the object that is open. An editor offers these stats under "set".
void describeSuite(JsonWriter& json, const Stats& stats);
}  // namespace regression

namespace calibration {
Command verifyCommand();
Command fitCommand();
/// A frame of --log, with the character as verify takes it to have begun.
FrameToExplain frameOfLog(const Arguments& arguments, const Stats& stats, const FrameChoice& choice);
}  // namespace calibration

namespace explaining {
using FindLoggedFrame = FrameToExplain (*)(const Arguments&, const Stats&, const FrameChoice&);
Command explainCommand(FindLoggedFrame frameOfLog);
}  // namespace explaining

namespace converting {
Command convertCommand();
}

}  // namespace locosim
