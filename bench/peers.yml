# The Python peers and judges. The Makefile installs them in .cache/peers/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch=2.10=cpu_mkl*
  - librosa
  - pyworld
  - onnxruntime=*=*cpu*
  - onnx
  - setuptools<80
  - transformers
  - h5py
  - pyyaml
  - pip
  - pip:
      - sed-eval==0.2.1
      - kaldiio
