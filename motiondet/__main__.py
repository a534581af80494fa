from motiondet.cli import main

main()
