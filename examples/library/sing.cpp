// Usage: sing SCORE OUT.wav
#include <exception>
#include <iostream>

#include <kobushi.h>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: sing SCORE OUT.wav\n";
    return 2;
  }
  try {
    const kobushi::Voice voice;
    kobushi::write_wav(argv[2], voice.sing(argv[1]), voice.rate());
  } catch (const std::exception& error) {
    std::cerr << "sing: " << error.what() << '\n';
    return 1;
  }
}
