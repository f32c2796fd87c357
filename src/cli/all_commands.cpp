#include "cli/command.hpp"

namespace locosim {

// Each is defined in its own file under commands/.
Command runCommand();
Command listCommand();
Command measureCommand();
Command sweepCommand();
Command tuneCommand();
Command auditCommand();
Command plotCommand();
Command diffCommand();
Command checkCommand();
Command verifyCommand();
Command fitCommand();
Command convertCommand();

std::vector<Command> allCommands() {
  return {runCommand(),  listCommand(), measureCommand(), sweepCommand(),  tuneCommand(), auditCommand(),
          plotCommand(), diffCommand(), checkCommand(),   verifyCommand(), fitCommand(),  convertCommand()};
}

}  // namespace locosim
