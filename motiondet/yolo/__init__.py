"""Running an Ultralytics ONNX export, without Ultralytics."""
