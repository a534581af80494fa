"""Training the YOLO baselines. Ultralytics (AGPL) runs in an environment and a process of its own."""
