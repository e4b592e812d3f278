"""What a reviewer asks once there is a verdict. docs/questions.md describes the answers."""
