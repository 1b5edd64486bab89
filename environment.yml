# What `make demo` and `make test` need. The Makefile installs it in .env/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.10.0=cpu_mkl*
  - gcc=15
  - gxx=15
  - cmake=4.4
  - ninja=1.13
  - ccache=4
  - fftw=3.3.11
  - libsndfile=1.2.2
  - libboost-devel=1.91
  - soxr=0.1.3
  - libhwy=1.4
  - nlohmann_json=3.12
  - pugixml=1.15
  - libzip=1.12
  - yaml-cpp=0.8
  - hdf5=*=nompi*
  - cmudict=1.1
  - libiconv=1.18
  - cairo=1.18
  - openmpi=5.0
  - gtest=1.18
  - bats-core=1.13
  - jq=1
  - time=1
